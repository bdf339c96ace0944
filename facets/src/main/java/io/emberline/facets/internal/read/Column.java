package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.ArrayList;
import java.util.List;

/** A column of a dataset, or a field nested in one. */
@AutoValue
public abstract class Column {
  /** The columns of a schema facet, each followed by its nested fields. */
  static List<Column> all(JsonNode schema) {
    List<Column> columns = new ArrayList<>();
    flatten("", schema, columns);
    return List.copyOf(columns);
  }

  /** A nested field is named as in {@code address.city}. */
  public abstract String name();

  public abstract String type();

  private static void flatten(String prefix, JsonNode parent, List<Column> into) {
    for (JsonNode field : parent.path("fields")) {
      String name = prefix + field.path("name").asText();
      into.add(new AutoValue_Column(name, field.path("type").asText("")));
      flatten(name + ".", field, into);
    }
  }
}
