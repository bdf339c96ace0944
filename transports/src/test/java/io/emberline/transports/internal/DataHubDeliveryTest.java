package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.spooling;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.testing.Collector;
import io.emberline.transports.testing.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataHubDeliveryTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String OWN = "pkg:maven/io.emberline/emberline-spark@0.2.0";

  @TempDir Path spool;
  @AutoClose final Collector dataHub = new Collector();
  @AutoClose final Collector other = new Collector();

  DataHubDeliveryTest() throws IOException {}

  private static Envelope writing(String namespace, String name) throws IOException {
    ObjectNode event = (ObjectNode) JSON.readTree(Samples.event(1, "COMPLETE").json());
    event.put("producer", OWN).withObject("/run/facets/parent").put("_producer", OWN);
    ObjectNode output = event.withArray("outputs").addObject();
    output.withObject("/outputFacets/icebergCommitReport").put("snapshotId", Long.MAX_VALUE - 1);
    for (ObjectNode named :
        List.of(
            output,
            output.withArray("/facets/columnLineage/fields/id/inputFields").addObject(),
            output.withArray("/facets/columnLineage/dataset").addObject())) {
      named.put("namespace", namespace).put("name", name);
    }
    output.withArray("/facets/symlinks/identifiers").addObject().put("name", "shop.t_{date}");
    return Envelope.read(event, event.toString().getBytes(UTF_8));
  }

  private JsonNode received(Envelope event, String... more) throws IOException {
    List<String> transport = dataHub.transport("url=" + dataHub.url() + "/openapi/openlineage/");
    deliver(spooling(spool, transport, more), List.of(event));
    return JSON.readTree(dataHub.accepted.get(0));
  }

  @ParameterizedTest
  @CsvSource({
    "s3://lake, gold/orders_{date}/{id}, gold/orders_~date~/~id~",
    "file, /my data/orders_{date}, /my data/orders_~date~",
    "s3://lake, my data/100%/a%3Ab/[x], my%20data/100%25/a%3Ab/%5Bx%5D",
    "s3://lake, café/#1, café/#1"
  })
  void givesADatasetOneNameThatDataHubParses(String namespace, String name, String sent)
      throws IOException {
    JsonNode output = received(writing(namespace, name)).at("/outputs/0");

    assertThat(output.findValuesAsText("name"))
        .containsExactlyInAnyOrder(sent, sent, sent, "shop.t_~date~");
  }

  @Test
  void changesTheEventOnlyForTheMemberThatIsDataHub() throws IOException {
    Envelope event = writing("s3://lake", "orders_{date}");
    List<String> transport =
        List.of(
            "type=composite",
            "transports.hub.type=http",
            "transports.hub.url=" + dataHub.url() + "/openapi/openlineage",
            "transports.other.type=http",
            "transports.other.url=" + other.url());

    deliver(spooling(spool, transport), List.of(event));

    assertThat(other.accepted).containsExactly(Samples.text(event));
    assertThat(dataHub.accepted)
        .singleElement()
        .asString()
        .contains("/integration/spark", Long.toString(Long.MAX_VALUE - 1))
        .doesNotContain(OWN, "{date}");
  }

  @Test
  void theUsersProducerWins() throws IOException {
    JsonNode event = received(writing("file", "/t"), "emberline.producer=urn:mine");

    assertThat(event.get("producer").asText()).isEqualTo("urn:mine");
    assertThat(event.findValuesAsText("_producer")).containsOnly("urn:mine");
  }

  @Test
  void keepsTheProducerOfAnotherTool() throws IOException {
    assertThat(received(Samples.event(1, "START")).get("producer").asText()).isEqualTo("urn:test");
  }
}
