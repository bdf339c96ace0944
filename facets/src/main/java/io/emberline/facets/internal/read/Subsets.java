package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts the condition of a subset facet into words. */
final class Subsets {
  private static final Map<String, String> COMPARISONS =
      Map.of(
          "EQUAL", "=",
          "GREATER_THAN", ">",
          "GREATER_EQUAL_THAN", ">=",
          "LESS_THAN", "<",
          "LESS_EQUAL_THAN", "<=");

  private Subsets() {}

  /** One text for each location or partition; a predicate is one text. */
  static List<String> parts(JsonNode condition) {
    switch (condition.path("type").asText()) {
      case "location":
        return Fields.each(condition.path("locations"), JsonNode::asText);
      case "partition":
        return Fields.each(condition.path("partitions"), Subsets::partition);
      case "compare":
        String comparison = condition.path("comparison").asText();
        return List.of(
            operand(condition.path("left"))
                + COMPARISONS.getOrDefault(comparison, " " + comparison + " ")
                + operand(condition.path("right")));
      case "binary":
        return List.of(
            side(condition.path("left"))
                + " "
                + condition.path("operator").asText()
                + " "
                + side(condition.path("right")));
      default:
        return List.of();
    }
  }

  private static String partition(JsonNode partition) {
    return partition.path("dimensions").isEmpty()
        ? partition.path("identifier").asText()
        : partition.path("dimensions").properties().stream()
            .map(dimension -> dimension.getKey() + "=" + dimension.getValue().asText())
            .collect(Collectors.joining("/"));
  }

  private static String side(JsonNode condition) {
    String words = String.join(", ", parts(condition));
    return condition.path("type").asText().equals("binary") ? "(" + words + ")" : words;
  }

  private static String operand(JsonNode expression) {
    return expression.path(expression.has("field") ? "field" : "value").asText();
  }
}
