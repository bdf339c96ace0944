package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.event;
import static io.emberline.transports.testing.Samples.records;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.settings;
import static io.emberline.transports.testing.Samples.spooling;
import static io.emberline.transports.testing.Samples.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.Resend.Fate;
import io.emberline.transports.internal.spool.SpoolAddress;
import io.emberline.transports.testing.Anonymiser;
import io.emberline.transports.testing.Collector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResendTest {
  @AutoClose final Collector server = new Collector();
  @TempDir Path spool;

  ResendTest() throws IOException {}

  private boolean namesDestination;

  private Resend resend(boolean includeSetAside, Settings settings, String... redirected)
      throws IOException {
    try (Resend session = new Resend(settings)) {
      if (namesDestination) {
        session.takeLoneAddress();
      }
      session.sendSpool(spool, includeSetAside, Set.of(redirected));
      return session;
    }
  }

  private Settings toServer() {
    return spooling(spool, server.transport());
  }

  private String idOfTheOnlyAddress() throws IOException {
    Set<SpoolAddress> others = resend(false, settings()).leftForOthers().keySet();
    assertThat(others).hasSize(1);
    return others.iterator().next().id();
  }

  private List<String> transformedTo(String url) {
    return List.of(
        "type=transform",
        "transformerClass=" + Anonymiser.class.getName(),
        "transport.type=http",
        "transport.url=" + url);
  }

  private void copyVersionOne() throws Exception {
    Path sample = Path.of(getClass().getResource("/spool-v1").toURI());
    for (Path record : records(sample)) {
      Path copy = spool.resolve(sample.relativize(record));
      Files.createDirectories(copy.getParent());
      Files.copy(record, copy);
    }
  }

  @Test
  void readsVersionOneOfTheFormat() throws Exception {
    namesDestination = true;
    copyVersionOne();
    Path future = Files.createDirectory(spool.resolve("v2-0123456789abcdef-1"));

    assertThat(resend(false, toServer()).count(Fate.SENT)).isEqualTo(2);

    assertThat(server.accepted.get(0)).contains("\"START\"").endsWith("\"name\":\"café\"}}");
    assertThat(server.accepted.get(1)).contains("\"COMPLETE\"");
    assertThat(records(spool)).isEmpty();
    assertThat(future).exists();
  }

  @Test
  void keepsWhatItCannotSendAndSendsRefusedEventsOnRequest() throws IOException {
    server.script = request -> 401;
    deliver(spooling(spool, server.transport("auth.apiKey=expired")), runs(2));
    assertThat(resend(false, toServer()).count(Fate.UNDELIVERED)).isEqualTo(4);
    assertThat(
            resend(
                    false,
                    settings("transport.type=file", "transport.location=" + spool),
                    idOfTheOnlyAddress())
                .count(Fate.UNDELIVERED))
        .isEqualTo(4);

    server.script = request -> request.body.contains("START") ? 400 : 200;
    Resend partly = resend(false, toServer());
    assertThat(List.of(partly.count(Fate.SENT), partly.count(Fate.REFUSED)))
        .containsExactly(2L, 2L);

    server.script = request -> 200;
    assertThat(resend(false, toServer()).count(Fate.REFUSED_EARLIER)).isEqualTo(2);
    assertThat(resend(true, toServer()).count(Fate.SENT)).isEqualTo(2);
    assertThat(server.accepted).containsExactlyInAnyOrderElementsOf(texts(runs(2)));
    assertThat(records(spool)).isEmpty();
  }

  @Test
  void anEventThatAlwaysFailsHoldsUpOnlyItsOwnRun() throws IOException {
    server.script = request -> 401;
    deliver(
        spooling(spool, server.transport("auth.apiKey=first")), List.of(event(9, "START", "bad")));
    deliver(spooling(spool, server.transport("auth.apiKey=second")), runs(2));
    server.script = request -> request.body.contains("bad") ? 504 : 200;

    Resend report =
        resend(false, spooling(spool, server.transport(), "emberline.shutdown.timeout=2s"));

    assertThat(server.accepted).isEqualTo(texts(runs(2)));
    assertThat(List.of(report.count(Fate.SENT), report.count(Fate.UNDELIVERED)))
        .containsExactly(4L, 1L);
  }

  @Test
  void leavesARunningApplicationsEventsAlone() throws IOException {
    server.script = request -> 401;
    try (Delivery running = Delivery.open(toServer())) {
      running.send(event(0, "START"));
      await().until(() -> running.counters().spooled() == 1);

      Resend report = resend(true, toServer());

      assertThat(report.busyFolders()).isOne();
      assertThat(report.count(Fate.SENT) + report.count(Fate.UNDELIVERED)).isZero();
    }
  }

  @Test
  void sendsAStreamWithoutASpool() {
    Resend session = new Resend(toServer());
    runs(300).forEach(session::send);
    session.close();

    assertThat(session.count(Fate.SENT)).isEqualTo(600);
    assertThat(server.accepted).hasSize(600).doesNotHaveDuplicates();
    assertThat(spool).isEmptyDirectory();
  }

  @Test
  void rejectsBadSettingsInsteadOfPrinting() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> resend(false, settings("transport.type=http")))
        .withMessageContaining("transport.url is missing");
  }

  @Test
  void aStuckRunIsHeldAcrossChunksWhileTheOthersGoOn() {
    server.script = request -> request.body.contains("bad") ? 403 : 200;
    Resend session = new Resend(toServer());

    session.send(event(999, "START", "bad"));
    runs(300).forEach(session::send);
    session.send(event(999, "COMPLETE"));
    session.close();

    assertThat(server.accepted).containsExactlyInAnyOrderElementsOf(texts(runs(300)));
    assertThat(session.count(Fate.UNDELIVERED)).isEqualTo(2);
  }

  @Test
  void eachMemberOfACompositeGetsOnlyItsOwnEventsAndTransformedOnce() throws IOException {
    try (Collector outside = new Collector()) {
      List<String> both = new ArrayList<>(List.of("type=composite"));
      server.transport().forEach(line -> both.add("transports.a." + line));
      transformedTo(outside.url()).forEach(line -> both.add("transports.b." + line));
      server.script = request -> 401;
      outside.script = request -> 401;
      deliver(spooling(spool, both), runs(1));
      server.script = request -> 200;
      outside.script = request -> 200;

      assertThat(resend(false, spooling(spool, both)).count(Fate.SENT)).isEqualTo(4);

      assertThat(server.accepted).isEqualTo(texts(runs(1)));
      assertThat(outside.accepted).hasSize(2).allMatch(event -> event.contains("hidden-4"));
    }
  }

  @Test
  void anotherAddressKeepsItsEventsAsTheOnlyOneUntilADestinationIsNamed() throws IOException {
    server.script = request -> 401;
    deliver(spooling(spool, server.transport("urlParams.tenant=hunter2")), runs(2));
    server.script = request -> 200;

    Resend first = resend(true, toServer());

    assertThat(first.leftForOthers().values()).containsExactly(4L);
    assertThat(first.leftForOthers().keySet())
        .allMatch(address -> address.label.equals(server.url() + "/api/v1/lineage"));
    assertThat(server.accepted).isEmpty();
    namesDestination = true;
    resend(false, toServer());
    assertThat(server.accepted).isEqualTo(texts(runs(2)));
  }

  @Test
  void anOldFolderBesideOthersStaysAlsoOnceTheyAreGone() throws Exception {
    namesDestination = true;
    copyVersionOne();
    server.script = request -> 401;
    deliver(toServer(), runs(1));
    server.script = request -> 200;

    resend(false, toServer());
    resend(false, toServer());

    assertThat(server.accepted).isEqualTo(texts(runs(1)));
    assertThat(resend(false, toServer(), "01234567").count(Fate.SENT)).isEqualTo(2);
  }

  @Test
  void redirectedEventsAreTransformedAndOnlyTheDeliveredLeave() throws IOException {
    server.script = request -> 401;
    deliver(
        spooling(spool, server.transport("endpoint=/inside")),
        List.of(event(0, "FAIL", "a"), event(1, "FAIL", "bb"), event(2, "FAIL", "poison")));
    server.script = request -> request.body.contains("hidden-2") ? 403 : 200;

    resend(false, spooling(spool, transformedTo(server.url())), idOfTheOnlyAddress());

    assertThat(server.accepted).singleElement().asString().contains("hidden-1");
    assertThat(records(spool)).hasSize(2);
    assertThat(records(spool).get(0)).content().contains("\"bb\"");
    assertThat(records(spool).get(1).getParent().toString()).endsWith("-refused");
  }
}
