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
import io.emberline.transports.testing.Collector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResendTest {
  @AutoClose final Collector server = new Collector();
  @TempDir Path spool;

  ResendTest() throws IOException {}

  private Resend resend(boolean includeSetAside, Settings settings) throws IOException {
    try (Resend session = new Resend(settings)) {
      session.sendSpool(spool, includeSetAside);
      return session;
    }
  }

  private Settings toServer() {
    return spooling(spool, server.transport());
  }

  @Test
  void readsVersionOneOfTheFormat() throws Exception {
    Path sample = Path.of(getClass().getResource("/spool-v1").toURI());
    for (Path record : records(sample)) {
      Path copy = spool.resolve(sample.relativize(record));
      Files.createDirectories(copy.getParent());
      Files.copy(record, copy);
    }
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
            resend(false, settings("transport.type=file", "transport.location=" + spool))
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
}
