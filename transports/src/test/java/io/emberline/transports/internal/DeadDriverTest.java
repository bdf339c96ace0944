package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.event;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.spooling;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.testing.Anonymiser;
import io.emberline.transports.testing.Collector;
import io.emberline.transports.testing.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A copy of a living driver's spool is what a kill at that moment would have left. */
class DeadDriverTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration LONG = Duration.ofMinutes(1);

  @RegisterExtension final Logs logs = new Logs();
  @AutoClose final Collector server = new Collector();
  @TempDir Path living;
  @TempDir Path left;

  DeadDriverTest() throws IOException {}

  private static Envelope stream(String type, String table) throws IOException {
    String json =
        ("{'eventType':'TYPE','eventTime':'2026-01-01T00:00:00Z','producer':'urn:test',"
                + "'run':{'runId':'ACTION','facets':{'parent':{'run':{'runId':'PARENT'}},"
                + "'emberline_stream':{'batches':3}}},'job':{'namespace':'sales','name':'copy'},"
                + "'inputs':[{'namespace':'file','name':'/in','inputFacets':{'inputStatistics':{}}}],"
                + "'outputs':[{'namespace':'file','name':'TABLE','outputFacets':{'outputStatistics':{}},"
                + "'facets':{'schema':{},'version':{},'lifecycleStateChange':{}}}]}")
            .replace('\'', '"')
            .replace("TYPE", type)
            .replace("TABLE", table)
            .replace("ACTION", new UUID(0, 1).toString())
            .replace("PARENT", new UUID(0, 0).toString());
    return Envelope.read(JSON.readTree(json), json.getBytes(UTF_8));
  }

  private Settings in(Path spool, String... more) {
    return spooling(spool, server.transport(), more);
  }

  private void dieAfter(Settings settings, List<Envelope> events) throws IOException {
    try (Delivery driver = Delivery.open(settings)) {
      events.forEach(driver::send);
      driver.flush(Deadline.after(LONG));
      await().atMost(LONG).ignoreExceptions().until(this::copySpool);
    }
    server.accepted.clear();
    server.script = request -> 200;
  }

  /** Fails if the sign of life is renamed meanwhile. */
  private boolean copySpool() throws IOException {
    for (Path file : files(living, "")) {
      Path copy = left.resolve(living.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.write(copy, Files.readAllBytes(file));
    }
    return true;
  }

  private static List<Path> files(Path spool, String part) throws IOException {
    try (Stream<Path> all = Files.walk(spool)) {
      return all.filter(Files::isRegularFile)
          .filter(file -> !file.getParent().equals(spool))
          .filter(file -> file.getFileName().toString().contains(part))
          .collect(Collectors.toList());
    }
  }

  private List<String> received() throws IOException {
    List<String> events = new ArrayList<>();
    for (String text : server.accepted) {
      Envelope event = Envelope.read(JSON.readTree(text), new byte[0]);
      events.add(event.eventType() + " " + event.runId().getLeastSignificantBits());
    }
    return events;
  }

  @Test
  void theNextDriverEndsActionsAndThenTheirApplicationOnce() throws IOException {
    Instant born = Instant.now().minusMillis(1);
    dieAfter(
        in(living),
        List.of(
            stream("START", "/planned"),
            event(0, "START"),
            event(2, "START"),
            event(2, "COMPLETE"),
            stream("RUNNING", "/out")));
    Instant dead = Instant.now();

    deliver(in(left), List.of());
    deliver(in(left), List.of());

    assertThat(received()).containsExactly("ABORT 1", "ABORT 0");
    JsonNode abort = JSON.readTree(server.accepted.get(0));
    JsonNode last = JSON.readTree(stream("RUNNING", "/out").json());
    for (String same : List.of("/job", "/run/facets/parent", "/inputs/0/name", "/outputs/0/name")) {
      assertThat(abort.at(same)).isEqualTo(last.at(same));
    }
    assertThat(abort.at("/outputs/0/facets").fieldNames()).toIterable().containsExactly("schema");
    assertThat(abort.toString()).doesNotContain("Statistics", "batches");
    assertThat(Instant.parse(abort.path("eventTime").asText())).isBetween(born, dead);
    assertThat(abort.at("/run/facets/emberline_ending").toString().replace('"', '\''))
        .isEqualTo(
            "{'_producer':'urn:test','_schemaURL':'pkg:maven/io.emberline/emberline-spark"
                + "#schemas/EmberlineEndingRunFacet.json','seen':false,"
                + "'reason':'The driver died without ending this run'}");
    assertThat(files(left, "")).isEmpty();
  }

  @Test
  void resendEndsRunsBehindTheirUndeliveredEvents() throws IOException {
    server.script = request -> 401;
    dieAfter(in(living), List.of(event(0, "START"), event(1, "START"), event(1, "FAIL")));

    try (Resend session = new Resend(in(left))) {
      session.sendSpool(left, false, Set.of());
      assertThat(session.endedRuns()).isOne();
    }

    assertThat(received()).containsExactly("START 0", "START 1", "FAIL 1", "ABORT 0");
  }

  @Test
  void anEndingThatWasSpooledJustBeforeTheDeathIsTheOnlyOne() throws IOException {
    server.script = request -> 401;
    dieAfter(in(living), runs(1));
    Path start = files(left, "START").get(0);
    Files.copy(start, start.resolveSibling("1-" + new UUID(0, 0) + ".open"));
    Files.writeString(start.resolveSibling("3-" + new UUID(0, 7) + ".open"), "emberline-spo");

    deliver(in(left), List.of());

    assertThat(received()).containsExactly("START 0", "COMPLETE 0");
    assertThat(files(left, "")).isEmpty();
  }

  @Test
  void theRunsOfALivingDriverOfAnOrderlyExitAndOfALogAreNotEnded() throws IOException {
    try (Delivery driver = Delivery.open(in(living))) {
      driver.send(event(0, "START"));
      driver.flush(Deadline.after(LONG));
      deliver(in(living), List.of());
      try (Resend session = new Resend(in(living))) {
        session.send(event(1, "START"));
        session.sendSpool(living, true, Set.of());
      }
    }
    deliver(in(living), List.of());

    assertThat(received()).containsExactly("START 0", "START 1");
  }

  @Test
  void anAttemptUnderTheSameRunIdEndsThatRunItself() throws IOException {
    dieAfter(in(living), List.of(event(0, "START"), event(1, "START")));

    deliver(in(left, "applicationRunId=" + new UUID(0, 0)), List.of());

    assertThat(received()).containsExactly("ABORT 1");
  }

  @Test
  void anAbortStaysTransformedAndAWithheldEndingGetsNone() throws IOException {
    List<String> transform =
        List.of(
            "type=transform",
            "transformerClass=" + Anonymiser.class.getName(),
            "transport.type=http",
            "transport.url=" + server.url());
    dieAfter(
        spooling(living, transform),
        List.of(event(0, "START", "secret"), event(1, "START"), event(1, "COMPLETE", "poison")));

    deliver(spooling(left, transform), List.of());

    assertThat(received()).containsExactly("ABORT 0");
    assertThat(server.accepted.get(0)).contains("hidden-6").doesNotContain("secret");
  }

  @Test
  void anIdleDriverKeepsShowingLife() throws IOException {
    try (Delivery driver = Delivery.open(in(living))) {
      driver.send(event(0, "START"));
      driver.flush(Deadline.after(LONG));
      List<Path> first =
          await().ignoreExceptions().until(() -> files(living, "alive"), l -> !l.isEmpty());

      await().atMost(LONG).ignoreExceptions().until(() -> !files(living, "alive").equals(first));
    }
    assertThat(files(living, "")).isEmpty();
  }

  @Test
  void remembersABoundedNumberOfRunsAndSaysSo() throws IOException {
    String long30k = "x".repeat(30_000);
    List<Envelope> starts =
        List.of(event(0, "START", long30k), event(1, "START", long30k), event(2, "START", long30k));

    dieAfter(in(living, "emberline.spool.maxSize=256k"), starts);

    assertThat(files(left, ".open")).hasSize(2);
    assertThat(logs.warnings()).singleElement().asString().contains("more than 2 open run(s)");
  }
}
