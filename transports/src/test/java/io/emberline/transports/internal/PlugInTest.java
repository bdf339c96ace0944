package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.event;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.spooling;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.transports.internal.event.Counters;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.testing.Console;
import io.emberline.transports.testing.Logs;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.transports.EventTransformer;
import io.openlineage.client.transports.Transport;
import io.openlineage.client.transports.TransportBuilder;
import io.openlineage.client.transports.TransportConfig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PlugInTest {
  private static final List<String> CALLS = new CopyOnWriteArrayList<>();

  @RegisterExtension final Logs logs = new Logs();
  @RegisterExtension final Console console = new Console();
  @TempDir Path spool;

  public static final class Config implements TransportConfig {
    public int failures;
    public boolean namesByTime;
    public List<String> regions;
    public Properties properties;
  }

  public static final class Builder implements TransportBuilder {
    @Override
    public String getType() {
      return "recording";
    }

    @Override
    public TransportConfig getConfig() {
      return new Config();
    }

    @Override
    public Transport build(TransportConfig given) {
      Config config = (Config) given;
      CALLS.add(config.regions + " " + config.properties);
      return new Transport() {
        @Override
        public void emit(OpenLineage.RunEvent event) {
          if (config.failures-- > 0) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("not yet");
          }
          String name = event.getEventTime().toInstant().toEpochMilli() % 1000 + ".json";
          if (config.namesByTime && CALLS.contains(name)) {
            throw new IllegalStateException("File with given name " + name + ", already exists!");
          }
          CALLS.add(config.namesByTime ? name : event.getEventType().name());
        }

        @Override
        public void emit(OpenLineage.DatasetEvent event) {}

        @Override
        public void emit(OpenLineage.JobEvent event) {}

        @Override
        public void close() {
          CALLS.add("closed");
        }
      };
    }
  }

  public static final class Filter implements EventTransformer {
    private String unwanted;

    @Override
    public void initialize(Map<String, String> properties) {
      unwanted = properties.get("drop.type");
    }

    @Override
    public OpenLineage.RunEvent transform(OpenLineage.RunEvent event) {
      if (event.getJob().getName().equals("bad")) {
        throw new AssertionError("cannot handle it");
      }
      return event.getEventType().name().equals(unwanted) ? null : event;
    }
  }

  private static List<String> filtering(String type) {
    return List.of(
        "type=transform",
        "transformerClass=" + Filter.class.getName(),
        "transformerProperties.drop.type=" + type,
        "transport.type=console");
  }

  @BeforeEach
  void forgetCalls() {
    CALLS.clear();
  }

  @Test
  void aStoreThatNamesObjectsByTimeGetsEveryEventOfOneMillisecond() {
    Counters counters =
        deliver(spooling(spool, List.of("type=recording", "namesByTime=true")), runs(2));

    assertThat(CALLS).containsSequence("0.json", "1.json", "2.json", "3.json");
    assertThat(counters.retried()).isZero();
  }

  @Test
  void configuresRetriesAndClosesAThirdPartyTransport() {
    deliver(
        spooling(
            spool, List.of("type=Recording", "failures=2", "regions=[eu;us]", "properties.a.b=c")),
        runs(1));

    assertThat(CALLS).containsExactly("[eu, us] {a.b=c}", "START", "COMPLETE", "closed");
    assertThat(logs.warnings()).isEmpty();
  }

  @Test
  void aTransformerMayDropAnEventAndOneItFailsOnIsCounted() {
    List<Envelope> events =
        List.of(event(0, "START"), event(1, "FAIL", "bad"), event(0, "COMPLETE"));

    Counters counters = deliver(spooling(spool, filtering("START")), events);

    assertThat(console.lines()).singleElement().asString().contains("COMPLETE");
    assertThat(counters.dropped()).isOne();
    assertThat(logs.all()).contains("AssertionError", "Withheld 1 lineage event(s)");
  }

  @Test
  void anEventPassesThroughTheLibrarysModelUnchanged() throws IOException {
    ObjectMapper json = new ObjectMapper();
    JsonNode event;
    try (InputStream in = getClass().getResourceAsStream("/iceberg-event.json")) {
      event = json.readTree(in);
    }

    deliver(
        spooling(spool, filtering("START")),
        List.of(Envelope.of(new UUID(0, 1), "COMPLETE", "a", "b", json.writeValueAsBytes(event))));

    assertThat(json.readTree(console.lines().get(0))).isEqualTo(event);
  }
}
