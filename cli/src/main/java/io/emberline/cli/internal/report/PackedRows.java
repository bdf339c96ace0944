package io.emberline.cli.internal.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Turns a list of objects into one list for each field, which compresses far better since like
 * stands beside like. The page's {@code packed-rows.js} turns it back.
 */
final class PackedRows {
  /** Times and positions, which are near those of the row before, and are kept as differences. */
  private static final Set<String> CREEPING = Set.of("end", "time", "parent", "precedent", "run");

  /** Lists of objects, which are packed in their turn. */
  private static final Set<String> NESTED = Set.of("inputs", "outputs", "findings");

  private PackedRows() {}

  static ObjectNode of(List<JsonNode> rows) {
    Set<String> fields = new LinkedHashSet<>();
    rows.forEach(row -> row.fieldNames().forEachRemaining(fields::add));
    ObjectNode packed = JsonNodeFactory.instance.objectNode().put("count", rows.size());
    ObjectNode columns = packed.putObject("columns");
    for (String field : fields) {
      ObjectNode column = columns.putObject(field);
      ArrayNode values = column.putArray("values");
      if (NESTED.contains(field)) {
        List<JsonNode> items = new ArrayList<>();
        rows.forEach(row -> row.path(field).forEach(items::add));
        rows.forEach(row -> values.add(row.path(field).size()));
        column.set("items", of(items));
      } else if (CREEPING.contains(field)) {
        column.put("differences", true);
        addDifferences(rows, field, values);
      } else {
        rows.forEach(row -> values.add(row.get(field)));
      }
    }
    return packed;
  }

  private static void addDifferences(List<JsonNode> rows, String field, ArrayNode values) {
    long previous = 0;
    for (JsonNode row : rows) {
      if (row.has(field)) {
        values.add(row.path(field).asLong() - previous);
        previous = row.path(field).asLong();
      } else {
        values.addNull();
      }
    }
  }
}
