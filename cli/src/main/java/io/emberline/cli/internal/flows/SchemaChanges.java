package io.emberline.cli.internal.flows;

import io.emberline.facets.SchemaField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts the difference between two schemas in words. */
public final class SchemaChanges {
  private SchemaChanges() {}

  /** One phrase for each change; none if at most the order of the columns differs. */
  public static List<String> between(List<SchemaField> before, List<SchemaField> after) {
    Map<String, String> oldTypes = types(before);
    Map<String, String> newTypes = types(after);
    List<String> changes = new ArrayList<>();
    newTypes.forEach(
        (name, type) -> {
          String oldType = oldTypes.get(name);
          if (oldType == null) {
            changes.add("added " + name + " (" + type + ")");
          } else if (!oldType.equals(type)) {
            changes.add("changed " + name + " (" + oldType + " -> " + type + ")");
          }
        });
    oldTypes.forEach(
        (name, type) -> {
          if (!newTypes.containsKey(name)) {
            changes.add("removed " + name + " (" + type + ")");
          }
        });
    return changes;
  }

  private static Map<String, String> types(List<SchemaField> columns) {
    Map<String, String> types = new LinkedHashMap<>();
    columns.forEach(column -> types.put(column.name(), column.type()));
    return types;
  }
}
