package io.emberline.transports.internal.spool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.emberline.facets.internal.SchemaUrls;
import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;

/**
 * The ending of a run whose driver died, made from its last event. It keeps the job, the parent and
 * the datasets, since Marquez drops edges on empty lists, and claims nothing that was measured.
 */
final class AbortEvent {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> RUN_FIGURES =
      List.of("emberline_stages", "emberline_usage", "emberline_stream", "emberline_observed");
  private static final List<String> OF_A_FINISHED_WRITE =
      List.of("lifecycleStateChange", "version", "dataQualityMetrics");

  private final Envelope last;
  private final ObjectNode event;

  AbortEvent(Envelope last) throws IOException {
    this.last = last;
    this.event = JSON.readValue(last.json(), ObjectNode.class);
  }

  String runId() {
    return event.at("/run/runId").asText();
  }

  String parentId() {
    return event.at("/run/facets/parent/run/runId").asText();
  }

  Instant lastHeardOf() {
    try {
      return OffsetDateTime.parse(event.path("eventTime").asText()).toInstant();
    } catch (DateTimeException e) {
      return Instant.EPOCH;
    }
  }

  Envelope at(Instant time) throws IOException {
    event.put("eventType", "ABORT").put("eventTime", time.toString());
    for (JsonNode input : event.path("inputs")) {
      if (input.path("inputFacets").isObject()) {
        ((ObjectNode) input.path("inputFacets")).retain("subset");
      }
    }
    for (JsonNode output : event.path("outputs")) {
      remove(output, List.of("outputFacets"));
      remove(output.path("facets"), OF_A_FINISHED_WRITE);
    }
    event
        .withObject("/run/facets")
        .remove(RUN_FIGURES)
        .putObject("emberline_ending")
        .put("_producer", event.path("producer").asText())
        .put("_schemaURL", SchemaUrls.own("EmberlineEndingRunFacet"))
        .put("seen", false)
        .put("reason", "The driver died without ending this run");
    byte[] json = JSON.writeValueAsBytes(event);
    return Envelope.of(last.runId(), "ABORT", last.rootJobNamespace(), last.rootJobName(), json);
  }

  private static void remove(JsonNode parent, List<String> fields) {
    if (parent.isObject()) {
      ((ObjectNode) parent).remove(fields);
    }
  }
}
