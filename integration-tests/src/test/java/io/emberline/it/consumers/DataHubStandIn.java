package io.emberline.it.consumers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Accepts what DataHub's OpenLineage endpoint accepts, by the rule in its OpenLineageToDataHub: an
 * event must name an orchestrator for its job and for its parent. The job's may come from {@code
 * processing_engine}, but the parent's only from the producer of the parent facet.
 */
final class DataHubStandIn implements AutoCloseable {
  private static final String KNOWN = "https://github.com/OpenLineage/OpenLineage/";

  final List<JsonNode> accepted = new CopyOnWriteArrayList<>();
  final List<JsonNode> refused = new CopyOnWriteArrayList<>();

  /** The pipelines that events named, as orchestrator, name and namespace. */
  final Set<String> pipelines = ConcurrentHashMap.newKeySet();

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
    String engine = event.at("/run/facets/processing_engine/name").asText();
    String own = engine.isEmpty() ? orchestrator(event.path("producer")) : engine;
    String ofParent = parent.isMissingNode() ? own : orchestrator(parent.path("_producer"));
    boolean isKnown = !own.isEmpty() && !ofParent.isEmpty();
    if (isKnown) {
      pipelines.add(pipeline(own, event.path("job")));
      pipelines.add(pipeline(ofParent, (parent.isMissingNode() ? event : parent).path("job")));
    }
    (isKnown ? accepted : refused).add(event);
    exchange.sendResponseHeaders(isKnown ? 200 : 500, -1);
    exchange.close();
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
