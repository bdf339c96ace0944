package io.emberline.transports.internal.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.emberline.transports.internal.event.Envelope;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClientUtils;
import java.io.IOException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;

/** Converts between serialised events and the objects that plug-ins expect. */
final class EventModel {
  private final ObjectMapper mapper = OpenLineageClientUtils.newObjectMapper();

  OpenLineage.RunEvent parse(Envelope envelope, int millisLater) throws IOException {
    JsonNode tree = mapper.readTree(envelope.json());
    JsonNode typed = tree.deepCopy();
    if (millisLater > 0) {
      OffsetDateTime time = OffsetDateTime.parse(tree.path("eventTime").asText());
      ((ObjectNode) typed).put("eventTime", time.plus(Duration.ofMillis(millisLater)).toString());
    }
    typed.path("inputs").forEach(input -> remove(input.path("inputFacets"), "icebergScanReport"));
    typed
        .path("outputs")
        .forEach(output -> remove(output.path("outputFacets"), "icebergCommitReport"));
    OpenLineage.RunEvent event = mapper.treeToValue(typed, OpenLineage.RunEvent.class);
    // The library's classes for these two facets hold snapshot ids as doubles, which rounds them.
    List<OpenLineage.InputDataset> inputs = event.getInputs();
    for (int i = 0; inputs != null && i < inputs.size(); i++) {
      JsonNode report = tree.path("inputs").path(i).path("inputFacets").path("icebergScanReport");
      if (report.isObject()) {
        Map<String, OpenLineage.InputDatasetFacet> facets =
            inputs.get(i).getInputFacets().getAdditionalProperties();
        facets.put(
            "icebergScanReport", mapper.treeToValue(report, OpenLineage.InputDatasetFacet.class));
      }
    }
    List<OpenLineage.OutputDataset> outputs = event.getOutputs();
    for (int i = 0; outputs != null && i < outputs.size(); i++) {
      JsonNode report =
          tree.path("outputs").path(i).path("outputFacets").path("icebergCommitReport");
      if (report.isObject()) {
        Map<String, OpenLineage.OutputDatasetFacet> facets =
            outputs.get(i).getOutputFacets().getAdditionalProperties();
        facets.put(
            "icebergCommitReport",
            mapper.treeToValue(report, OpenLineage.OutputDatasetFacet.class));
      }
    }
    return event;
  }

  /** Takes the run and the root job from the event, as a transformer may have changed them. */
  Envelope serialise(OpenLineage.RunEvent event) throws IOException {
    byte[] json = mapper.writeValueAsBytes(event);
    return Envelope.read(mapper.readTree(json), json);
  }

  private static void remove(JsonNode facets, String name) {
    if (facets.isObject()) {
      ((ObjectNode) facets).remove(name);
    }
  }
}
