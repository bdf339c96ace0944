package io.emberline.it.consumers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Accepts and keeps what DataHub's OpenLineage endpoint does, by the rules in its
 * OpenLineageToDataHub. The producers of an event and of its parent facet must each name an
 * orchestrator. A dataset whose address is no URI is dropped without a word, a table goes by its
 * symlink, and every event replaces the owners of its pipeline.
 */
final class DataHubStandIn implements AutoCloseable {
  private static final String KNOWN = "https://github.com/OpenLineage/OpenLineage/";

  final List<JsonNode> accepted = new CopyOnWriteArrayList<>();
  final List<JsonNode> refused = new CopyOnWriteArrayList<>();

  /** The pipelines that events named, as orchestrator, name and namespace. */
  final Set<String> pipelines = ConcurrentHashMap.newKeySet();

  final Set<String> datasets = ConcurrentHashMap.newKeySet();
  final Set<String> dropped = ConcurrentHashMap.newKeySet();
  volatile List<String> owners = List.of();

  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

  DataHubStandIn() throws IOException {
    server.createContext("/openapi/openlineage/api/v1/lineage", this::receive);
    server.start();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private void receive(HttpExchange exchange) throws IOException {
    JsonNode event = new ObjectMapper().readTree(exchange.getRequestBody());
    JsonNode parent = event.at("/run/facets/parent");
    String own = orchestrator(event.path("producer"));
    String ofParent = parent.isMissingNode() ? own : orchestrator(parent.path("_producer"));
    boolean isKnown = !own.isEmpty() && !ofParent.isEmpty();
    if (isKnown) {
      pipelines.add(pipeline(own, event.path("job")));
      pipelines.add(pipeline(ofParent, (parent.isMissingNode() ? event : parent).path("job")));
      owners = event.at("/job/facets/ownership/owners").findValuesAsText("name");
      event.path("inputs").forEach(this::file);
      event.path("outputs").forEach(this::file);
    }
    (isKnown ? accepted : refused).add(event);
    exchange.sendResponseHeaders(isKnown ? 200 : 500, -1);
    exchange.close();
  }

  private void file(JsonNode dataset) {
    String namespace = dataset.path("namespace").asText();
    String name = dataset.path("name").asText();
    for (JsonNode link : dataset.at("/facets/symlinks/identifiers")) {
      if (link.path("type").asText().equals("TABLE")) {
        namespace = "hive";
        name = link.path("name").asText();
      }
    }
    try {
      datasets.add(namespace.contains("://") ? new URI(namespace + "/" + name).toString() : name);
    } catch (URISyntaxException e) {
      dropped.add(name);
    }
    for (JsonNode column : dataset.at("/facets/columnLineage/fields")) {
      column.path("inputFields").forEach(this::file);
    }
  }

  private static String orchestrator(JsonNode producer) {
    String text = producer.asText();
    int slash = text.lastIndexOf('/');
    return text.startsWith(KNOWN) && slash >= KNOWN.length() ? text.substring(slash + 1) : "";
  }

  private static String pipeline(String orchestrator, JsonNode job) {
    String name = job.path("name").asText().split("\\.", 2)[0];
    return String.join(
        ",", orchestrator.toLowerCase(Locale.ROOT), name, job.path("namespace").asText());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
