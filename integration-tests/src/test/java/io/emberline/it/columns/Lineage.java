package io.emberline.it.columns;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Run;
import java.util.Set;
import java.util.TreeSet;

/** An output's column lineage facet, with each source as {@code table.column:SUBTYPE}. */
public final class Lineage {
  private final JsonNode facet;

  public Lineage(Run run, String output) {
    facet = run.output(output).at("/facets/columnLineage");
    assertThat(facet.isObject()).as("column lineage in %s", run).isTrue();
    assertThat(run.reads().keySet()).containsAll(facet.findValuesAsText("name"));
  }

  /** A star after the subtype marks masking. */
  public Set<String> of(String column) {
    return sources(facet.path("fields").path(column).path("inputFields"));
  }

  public Set<String> ofDataset() {
    return sources(facet.path("dataset"));
  }

  private static Set<String> sources(JsonNode inputs) {
    Set<String> sources = new TreeSet<>();
    for (JsonNode input : inputs) {
      String dataset = input.get("name").asText();
      for (JsonNode way : input.get("transformations")) {
        sources.add(
            dataset.substring(dataset.lastIndexOf('/') + 1)
                + "."
                + input.get("field").asText()
                + ":"
                + way.get("subtype").asText()
                + (way.get("masking").asBoolean() ? "*" : ""));
      }
    }
    return sources;
  }
}
