package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.event;
import static io.emberline.transports.testing.Samples.records;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.spooling;
import static io.emberline.transports.testing.Samples.text;
import static io.emberline.transports.testing.Samples.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.testing.Collector;
import io.emberline.transports.testing.Console;
import io.emberline.transports.testing.Logs;
import io.emberline.transports.testing.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One event, or one backlog, must not hold back the rest, and going round it must keep sense. */
class StalledDeliveryTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  @RegisterExtension final Logs logs = new Logs();
  @RegisterExtension final Console console = new Console();
  @AutoClose final Collector server = new Collector();
  @TempDir Path spool;

  StalledDeliveryTest() throws IOException {}

  /** Status 0 stands for no answer at all. */
  @ParameterizedTest
  @ValueSource(ints = {0, 302, 401, 403, 404, 429, 502, 504})
  void oneBadEventHoldsBackNeitherOtherRunsNorTheNextApplication(int status) throws IOException {
    server.script =
        request -> {
          Thread.sleep(status == 0 && request.body.contains("bad") ? 600_000 : 0);
          return request.body.contains("bad") ? status : 200;
        };
    Settings settings = spooling(spool, server.transport(), "emberline.shutdown.timeout=0s");
    List<Envelope> first = new ArrayList<>(List.of(event(9, "START", "bad"), event(9, "FAIL")));
    first.addAll(runs(3));

    for (List<Envelope> application : List.of(first, runs(2))) {
      server.accepted.clear();
      try (Delivery delivery = Delivery.open(settings)) {
        application.forEach(delivery::send);
        int others = application.equals(first) ? 6 : 4;
        await().atMost(LONG).until(() -> delivery.counters().sent() == others);
        assertThat(server.accepted).containsAll(texts(runs(others / 2)));
      }
    }

    assertThat(server.accepted).doesNotContain(text(event(9, "FAIL")));
    assertThat(records(spool)).hasSize(2).noneMatch(file -> file.toString().contains("-refused"));
  }

  @Test
  void anExitDoesNotWaitForAnEarlierApplicationsStuckEvent() {
    server.script = request -> 401;
    deliver(spooling(spool, server.transport()), List.of(event(9, "START", "bad")));
    server.script = request -> request.body.contains("bad") ? 504 : 200;

    try (Delivery delivery =
        Delivery.open(spooling(spool, server.transport(), "emberline.shutdown.timeout=1d"))) {
      await().atMost(LONG).until(() -> delivery.counters().retried() > 0);
      runs(2).forEach(delivery::send);
    }

    assertThat(server.accepted).isEqualTo(texts(runs(2)));
    assertThat(logs.all()).contains("keeps failing", "1 lineage event(s) were not delivered");
  }

  @Test
  void aBacklogDoesNotStarveTheRunningApplication() {
    server.script = request -> 401;
    deliver(spooling(spool, server.transport()), runs(50));
    CountDownLatch ownArrived = new CountDownLatch(2);
    server.script =
        request -> {
          if (request.body.contains("own")) {
            ownArrived.countDown();
          } else if (server.accepted.size() > 5) {
            ownArrived.await();
          }
          return 200;
        };

    try (Delivery delivery = Delivery.open(spooling(spool, server.transport()))) {
      await().atMost(LONG).until(() -> delivery.counters().sent() > 5);
      delivery.send(event(77, "START", "own"));
      delivery.send(event(77, "COMPLETE", "own"));
    }

    assertThat(server.accepted).hasSize(102);
    assertThat(server.accepted.indexOf(text(event(77, "COMPLETE", "own")))).isLessThan(20);
  }

  @Test
  void sendingSideBySideKeepsTheOrderOfEachTable() {
    List<Envelope> events = new ArrayList<>();
    for (int table = 0; table < 10; table++) {
      events.add(Samples.change(3 * table, "t" + table, "CREATE"));
      events.add(Samples.change(3 * table + 1, "t" + table, "OVERWRITE"));
      events.add(Samples.change(3 * table + 2, "t" + table, "DROP"));
    }
    server.script = request -> 401;
    deliver(spooling(spool, server.transport()), events);
    server.script =
        request -> {
          Thread.sleep(
              request.body.contains("CREATE") ? 80 : request.body.contains("DROP") ? 0 : 40);
          return 200;
        };

    deliver(spooling(spool, server.transport()), List.of());

    for (int first = 0; first < events.size(); first += 3) {
      assertThat(server.accepted).containsSubsequence(texts(events.subList(first, first + 3)));
    }
  }

  @Test
  void aDropWaitsForAFailingWriteOfItsTableEvenFromAnEarlierApplication() {
    Envelope write = Samples.change(1, "staging", "OVERWRITE");
    Envelope drop = Samples.change(2, "staging", "DROP");
    Envelope other = Samples.change(3, "other", "DROP");
    server.script = request -> 401;
    deliver(spooling(spool, server.transport()), List.of(write));
    server.script =
        request -> request.body.contains("OVERWRITE") && server.accepted.isEmpty() ? 503 : 200;

    deliver(spooling(spool, server.transport()), List.of(drop, other));

    assertThat(server.accepted).isEqualTo(texts(List.of(other, write, drop)));
  }

  @Test
  void flushWaitsForDeliveryAndLeavesItOpen() {
    try (Delivery delivery = Delivery.open(spooling(spool, server.transport()))) {
      runs(2).forEach(delivery::send);
      delivery.flush(Deadline.after(LONG));
      assertThat(server.accepted).isEqualTo(texts(runs(2)));
      delivery.send(event(2, "START"));
    }

    assertThat(server.accepted).hasSize(5);
    assertThat(logs.warnings()).isEmpty();
  }

  @Test
  void aDeadlineThatHasPassedStillPutsEveryEventInTheSpool() throws IOException {
    server.script = request -> 503;
    Delivery delivery =
        Delivery.open(spooling(spool, server.transport(), "emberline.shutdown.timeout=1d"));
    delivery.send(event(9, "START"));
    await().atMost(LONG).until(() -> delivery.counters().retried() > 0);
    runs(5).forEach(delivery::send);

    delivery.closeBy(Deadline.after(Duration.ZERO));

    assertThat(records(spool)).hasSize(11);
  }

  @Test
  void inAContainerTheDefaultSpoolsLeftoversArePrinted() {
    server.script = request -> 401;
    String temporary = System.setProperty("java.io.tmpdir", spool.toString());
    Settings settings = spooling(spool, server.transport(), "emberline.spool.dir=");
    try (Delivery delivery = new Delivery(settings, Map.of("CONTAINER_ID", "container_1"))) {
      runs(2).forEach(delivery::send);
    } finally {
      System.setProperty("java.io.tmpdir", temporary);
    }

    assertThat(console.lines()).isEqualTo(texts(runs(2)));
    assertThat(logs.all()).contains("4 of them are printed", "spark.emberline.spool.dir");
  }

  @Test
  void inAContainerWhatWaitsLongOrIsRefusedIsPrintedOnceAndBeforeTheExit() {
    server.script = request -> request.body.contains("bad") ? 400 : 503;
    String temporary = System.setProperty("java.io.tmpdir", spool.toString());
    Settings settings =
        spooling(
            spool, server.transport(), "emberline.spool.dir=", "emberline.shutdown.timeout=1s");
    List<Envelope> events = List.of(event(1, "FAIL", "bad"), event(0, "START"));
    try (Delivery delivery = new Delivery(settings, Map.of("CONTAINER_ID", "container_1"))) {
      events.forEach(delivery::send);
      await().atMost(LONG).until(() -> console.lines().size() == 2);
    } finally {
      System.setProperty("java.io.tmpdir", temporary);
    }

    assertThat(console.lines()).containsExactlyInAnyOrderElementsOf(texts(events));
    assertThat(logs.all()).contains("still wait for " + server.url());
  }
}
