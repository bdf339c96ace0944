package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.ArrayList;
import java.util.List;

/** One link of column lineage: a column of an input, and what it does for the output. */
@AutoValue
public abstract class ColumnInput {
  /** The links of a columnLineage facet. */
  static List<ColumnInput> all(JsonNode facet) {
    List<ColumnInput> links = new ArrayList<>();
    facet
        .path("fields")
        .properties()
        .forEach(
            field ->
                field
                    .getValue()
                    .path("inputFields")
                    .forEach(input -> links.add(of(field.getKey(), input))));
    facet.path("dataset").forEach(input -> links.add(of("", input)));
    return List.copyOf(links);
  }

  private static ColumnInput of(String output, JsonNode input) {
    JsonNode steps = input.path("transformations");
    List<String> types = Fields.each(steps, step -> step.path("type").asText());
    return new AutoValue_ColumnInput(
        output,
        Name.of(input),
        input.path("field").asText(),
        !output.isEmpty() && (types.isEmpty() || types.contains("DIRECT")),
        Fields.each(steps, step -> step.path("subtype").asText("")));
  }

  /** The output's column; empty where the input bears on all of them, as a filter does. */
  public abstract String outputColumn();

  public abstract Name dataset();

  public abstract String column();

  /** Whether values flow along this link. An indirect one filters, joins, groups or sorts. */
  public abstract boolean direct();

  /** The subtypes of its transformations, such as IDENTITY, AGGREGATION or JOIN. */
  public abstract List<String> kinds();
}
