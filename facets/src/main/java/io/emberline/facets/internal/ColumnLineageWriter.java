package io.emberline.facets.internal;

import io.emberline.facets.ColumnLineage;
import io.emberline.facets.ColumnSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes the fields of the column lineage facet, naming each input column once per list. */
final class ColumnLineageWriter {
  private static final int SHORT_LIST = 8;

  private final MaskingGenerator json;

  ColumnLineageWriter(MaskingGenerator json) {
    this.json = json;
  }

  void write(ColumnLineage lineage) throws IOException {
    json.writeObjectFieldStart("fields");
    Set<String> written = new HashSet<>();
    for (ColumnLineage.Column column : lineage.columns()) {
      if (!column.sources().isEmpty() && written.add(json.asWritten(column.name()))) {
        json.writeObjectFieldStart(column.name());
        writeSources("inputFields", column.sources());
        json.writeEndObject();
      }
    }
    json.writeEndObject();
    writeSources("dataset", lineage.dataset());
  }

  private void writeSources(String key, List<ColumnSource> sources) throws IOException {
    json.writeArrayFieldStart(key);
    if (hasDistinctColumns(sources)) {
      for (ColumnSource source : sources) {
        writeInput(List.of(source));
      }
    } else {
      Map<List<Object>, List<ColumnSource>> byColumn = new LinkedHashMap<>();
      for (ColumnSource source : sources) {
        byColumn
            .computeIfAbsent(List.of(source.dataset(), source.field()), k -> new ArrayList<>())
            .add(source);
      }
      for (List<ColumnSource> ways : byColumn.values()) {
        writeInput(ways);
      }
    }
    json.writeEndArray();
  }

  /** Spares the usual short list a map. */
  private static boolean hasDistinctColumns(List<ColumnSource> sources) {
    if (sources.size() > SHORT_LIST) {
      return false;
    }
    for (int i = 1; i < sources.size(); i++) {
      for (int j = 0; j < i; j++) {
        if (sources.get(i).field().equals(sources.get(j).field())) {
          return false;
        }
      }
    }
    return true;
  }

  private void writeInput(List<ColumnSource> ways) throws IOException {
    ColumnSource first = ways.get(0);
    json.writeStartObject();
    json.writeStringField("namespace", first.dataset().namespace());
    json.writeStringField("name", first.dataset().name());
    json.writeStringField("field", first.field());
    json.writeArrayFieldStart("transformations");
    for (ColumnSource way : ways) {
      json.writeStartObject();
      json.writeStringField("type", way.kind().isDirect() ? "DIRECT" : "INDIRECT");
      json.writeStringField("subtype", way.subtype());
      String description = way.description();
      if (description != null) {
        json.writeFieldName("description");
        json.writeSql(description);
      }
      json.writeBooleanField("masking", way.masking());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}
