package io.emberline.it.stages;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.OwnSchemas;
import io.emberline.it.harness.Run;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/** A run's {@code emberline_stages}, checked against the schema that ships in the jar. */
final class StagesFacet {

  final JsonNode json;

  StagesFacet(Run run) {
    json = run.runFacet("emberline_stages");
    assertThat(json.isObject()).as("%s has the facet", run).isTrue();
    OwnSchemas.check("1-1-0/EmberlineStagesRunFacet", json);
  }

  List<JsonNode> stages() {
    return items(json.get("stages"));
  }

  JsonNode stage(int position) {
    return stages().get(position);
  }

  /** Each stage by its role or, for a shuffle, by its cause and keys: {@code JOIN(id)}. */
  List<String> outline() {
    return stages().stream().map(StagesFacet::outline).collect(Collectors.toList());
  }

  List<String> findingKinds() {
    return json.get("findings").findValuesAsText("kind");
  }

  static List<Integer> ids(JsonNode array) {
    return items(array).stream().map(JsonNode::asInt).collect(Collectors.toList());
  }

  static int id(JsonNode stage) {
    return stage.get("stageId").asInt();
  }

  private static String outline(JsonNode stage) {
    if (!stage.has("boundary")) {
      return stage.get("role").asText();
    }
    return items(stage.at("/boundary/keys")).stream()
        .map(JsonNode::asText)
        .collect(Collectors.joining(",", stage.at("/boundary/cause").asText() + "(", ")"));
  }

  private static List<JsonNode> items(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false).collect(Collectors.toList());
  }
}
