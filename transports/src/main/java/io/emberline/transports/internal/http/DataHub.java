package io.emberline.transports.internal.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.emberline.facets.internal.names.StableNames;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Fits an event to DataHub's converter. That happens as it is posted, so that the spool and all
 * other destinations keep the event as it was made. Thread-safe.
 */
final class DataHub {
  static final String PATH = "/openapi/openlineage";

  private static final String OWN_PRODUCER = "pkg:maven/io.emberline/";

  /** DataHub answers 500 unless it can read an orchestrator, here Spark, from such an address. */
  private static final String KNOWN_PRODUCER =
      "https://github.com/OpenLineage/OpenLineage/tree/1.53.0/integration/spark";

  private static final Pattern ILLEGAL_IN_URI =
      Pattern.compile("[\"#<>\\[\\\\\\]^`{|}\\p{Cc}\\p{Z}]|%(?!\\p{XDigit}{2})");

  private final ObjectMapper mapper = new ObjectMapper();
  private final String producer;

  DataHub(Settings transport) {
    producer = transport.whole().get(Keys.PRODUCER).orElse(KNOWN_PRODUCER);
  }

  static boolean isAt(URL url) {
    return url.getPath().contains(PATH + "/");
  }

  byte[] fitted(byte[] json) {
    try {
      JsonNode event = mapper.readTree(json);
      replaceProducer(event, "producer");
      replaceProducersOfFacets(event);
      for (String side : List.of("inputs", "outputs")) {
        event.path(side).forEach(DataHub::renameAllOf);
      }
      renameAllOf(event.path("dataset"));
      return mapper.writeValueAsBytes(event);
    } catch (IOException notJson) {
      return json; // the server's refusal sets it aside
    }
  }

  private void replaceProducersOfFacets(JsonNode node) {
    replaceProducer(node, "_producer");
    node.forEach(this::replaceProducersOfFacets);
  }

  private void replaceProducer(JsonNode node, String field) {
    if (node.path(field).asText().startsWith(OWN_PRODUCER)) {
      ((ObjectNode) node).put(field, producer);
    }
  }

  private static void renameAllOf(JsonNode dataset) {
    rename(dataset);
    JsonNode facets = dataset.path("facets");
    // DataHub takes a table's name as it is, and it must stay the one that its catalog has.
    facets.at("/symlinks/identifiers").forEach(DataHub::replacePlaceholders);
    facets.at("/columnLineage/dataset").forEach(DataHub::rename);
    for (JsonNode column : facets.at("/columnLineage/fields")) {
      column.path("inputFields").forEach(DataHub::rename);
    }
  }

  /** DataHub drops, without an answer, a dataset whose address does not parse. */
  private static void rename(JsonNode dataset) {
    replacePlaceholders(dataset);
    String namespace = dataset.path("namespace").asText();
    String name = dataset.path("name").asText();
    if (namespace.contains("://") && !isUri(namespace + "/" + name)) {
      ((ObjectNode) dataset)
          .put(
              "name",
              ILLEGAL_IN_URI.matcher(name).replaceAll(found -> HttpAddress.encode(found.group())));
    }
  }

  private static void replacePlaceholders(JsonNode dataset) {
    String name = dataset.path("name").asText();
    String legal = name.replace(StableNames.DATE, "~date~").replace(StableNames.ID, "~id~");
    if (!legal.equals(name)) {
      ((ObjectNode) dataset).put("name", legal);
    }
  }

  private static boolean isUri(String text) {
    try {
      return new URI(text).isAbsolute();
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
