package io.emberline.cli.internal.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;

/** A column of a dataset, or a field nested in one. */
@AutoValue
public abstract class Column {
  /** The columns of a schema facet, each followed by its nested fields. */
  static ImmutableList<Column> all(JsonNode schema) {
    ImmutableList.Builder<Column> columns = ImmutableList.builder();
    flatten("", schema, columns);
    return columns.build();
  }

  /** A nested field is named as in {@code address.city}. */
  public abstract String name();

  public abstract String type();

  private static void flatten(String prefix, JsonNode parent, ImmutableList.Builder<Column> into) {
    for (JsonNode field : parent.path("fields")) {
      String name = prefix + field.path("name").asText();
      into.add(new AutoValue_Column(name, field.path("type").asText("")));
      flatten(name + ".", field, into);
    }
  }
}
