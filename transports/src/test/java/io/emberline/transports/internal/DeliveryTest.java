package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.event;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.settings;
import static io.emberline.transports.testing.Samples.spooling;
import static io.emberline.transports.testing.Samples.text;
import static io.emberline.transports.testing.Samples.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.emberline.transports.internal.event.Counters;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.testing.Collector;
import io.emberline.transports.testing.Console;
import io.emberline.transports.testing.Logs;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeliveryTest {
  @RegisterExtension final Logs logs = new Logs();
  @RegisterExtension final Console console = new Console();
  @TempDir Path dir;

  @Test
  void printsLinesByDefaultAndCanBeClosedTwice() {
    Delivery delivery = Delivery.open(settings());
    runs(50).forEach(delivery::send);
    Thread.currentThread().interrupt();
    delivery.close();
    delivery.close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(console.lines()).isEqualTo(texts(runs(50)));
    assertThat(delivery.counters().sent()).isEqualTo(100);
    assertThat(logs.warnings()).isEmpty();
  }

  @Test
  void logsUnderTheFamiliarLogger() {
    deliver(settings("emberline.console=LOG"), runs(1));

    assertThat(logs.all())
        .contains("io.openlineage.client.transports.ConsoleTransport " + text(event(0, "START")));
    assertThat(console.lines()).isEmpty();
  }

  @Test
  void createsFoldersAndAppendsAfterATornLine() throws IOException {
    Path file = dir.resolve("a/b/events.jsonl");
    deliver(settings("transport.type=file", "transport.location=" + file), runs(1));
    assertThat(Files.readAllLines(file)).isEqualTo(texts(runs(1)));

    Files.writeString(file, "{\"torn");
    deliver(settings("transport.type=file", "transport.location=file://" + file), runs(1));

    assertThat(Files.readAllLines(file).subList(1, 3)).isEqualTo(texts(runs(1)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type=htpp | transport.type is 'htpp', expected one of console, file, http, kafka",
        "url=http://127.0.0.1:1 | transport.type is missing",
        "type=file | transport.location is missing",
        "type=file location=s3://bucket/events | a local file",
        "type=file location=hdfs:/lineage/e.jsonl | a local file",
        "type=file location=/ | Cannot write lineage events",
        "type=http url=ftp://user:hunter2@127.0.0.1 | 'ftp://user:***@127.0.0.1', expected an http://",
        "type=http url=http://127.0.0.1:1 auth.type=apikey | transport.auth.type is 'apikey', expected api_key",
        "type=http url=http://127.0.0.1:1 auth.type=api_key | transport.auth.apiKey is missing",
        "type=http url=https://127.0.0.1:1 sslContext.keyStorePath=/none | keyStorePath is '/none'",
        "type=kafka topicName=t | properties.bootstrap.servers is missing",
        "type=kafka topicName=t properties.bootstrap.servers=127.0.0.1:1 properties.acks=many | acks",
        "type=composite | transport.transports is missing",
        "type=composite transports.a.type=console transports.b.type=x | transports.b.type is 'x'"
      })
  void badSettingsGetOneWarningAndTheConsole(String transport, String warning) {
    Counters counters = deliver(spooling(dir, List.of(transport.split(" "))), runs(2));

    assertThat(logs.warnings())
        .singleElement()
        .asString()
        .contains(warning)
        .doesNotContain("hunter2");
    assertThat(console.lines()).isEqualTo(texts(runs(2)));
    assertThat(counters.sent()).isEqualTo(4);
  }

  @Test
  void aBlockedConsoleShedsRunningEventsFirstAndHoldsUpNobody() {
    Semaphore gate = new Semaphore(0);
    System.setOut(
        new PrintStream(System.out) {
          @Override
          public void write(byte[] line, int offset, int length) {
            gate.acquireUninterruptibly();
            gate.release();
            super.write(line, offset, length);
          }
        });
    Envelope large = event(0, "RUNNING", "x".repeat(1 << 20));
    Delivery delivery = Delivery.open(settings("emberline.shutdown.timeout=60s"));
    for (Envelope event : runs(25)) {
      delivery.send(event);
      delivery.send(large);
    }
    gate.release();
    delivery.close();

    assertThat(console.lines()).filteredOn(line -> line.length() < 1000).isEqualTo(texts(runs(25)));
    assertThat(delivery.counters().dropped()).isPositive().isEqualTo(100 - console.lines().size());
    assertThat(logs.warnings()).hasSize(2);
  }

  @Test
  void aDeadMemberOfACompositeDoesNotHoldBackTheOthers() throws IOException {
    try (Collector dead = new Collector();
        Collector alive = new Collector()) {
      dead.script = request -> 503;
      List<String> transport =
          List.of(
              "type=composite",
              "transports.a.type=http",
              "transports.a.url=" + dead.url(),
              "transports.b.type=http",
              "transports.b.url=" + alive.url());

      try (Delivery delivery =
          Delivery.open(spooling(dir, transport, "emberline.shutdown.timeout=0s"))) {
        runs(2).forEach(delivery::send);
        await().until(() -> delivery.counters().sent() == 4 && delivery.counters().spooled() == 8);
        assertThat(delivery.destination()).contains(dead.url(), alive.url());
      }

      // One run may pass another whose request is slow.
      assertThat(alive.accepted)
          .hasSize(4)
          .containsSubsequence(texts(runs(2).subList(0, 2)))
          .containsSubsequence(texts(runs(2).subList(2, 4)));
      await()
          .untilAsserted(
              () ->
                  assertThat(logs.all())
                      .contains(
                          "4 lineage event(s) were not delivered to " + dead.url(),
                          dir.toString()));
    }
  }
}
