package io.emberline.agent.internal.connectors.jdbc;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.naming.DatasetNames;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.ColumnSource;
import io.emberline.facets.ColumnSource.Kind;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.SchemaField;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructType;

/** Describes what the options of a read select: a table, or the tables of a query. */
final class JdbcReads {
  private static final Duration PARSE_LIMIT = Duration.ofSeconds(3);
  private static final int QUERIES_KEPT = 16;

  /** Failures are kept too, so that a frame that is used often waits for the parser once. */
  private final Map<List<Object>, SqlReading> recent = new LinkedHashMap<>(16, 0.75f, true);

  Source source(Map<String, String> options, StructType schema, Context context) {
    Database database = Database.open(options, context);
    String table = options.getOrDefault("dbtable", "").trim();
    String prefix = options.getOrDefault("prepareQuery", "");
    if (prefix.isBlank() && Database.isTableName(table)) {
      return Source.of(List.of(database.dataset(table, schema, context).build()));
    }
    // As Spark puts it to the database.
    String from = table.isEmpty() ? "(" + statement(options) + "\n) spark_query" : table;
    SqlReading reading =
        read(prefix + " SELECT * FROM " + from, database, List.of(schema.fieldNames()), context);
    if (reading.problem != null) {
      context.unknown(reading.problem);
    }
    ColumnLineage lineage = reading.lineage;
    if (lineage == null || reading.tables.isEmpty()) {
      return Source.NONE;
    }
    return Source.of(datasets(reading.tables, lineage, context.schema(schema)))
        .withLineage(lineage);
  }

  private static String statement(Map<String, String> options) {
    String query = options.getOrDefault("query", "").trim();
    while (query.endsWith(";")) {
      query = query.substring(0, query.length() - 1);
    }
    return query;
  }

  private synchronized SqlReading read(
      String sql, Database database, List<String> columns, Context context) {
    List<Object> key = List.of(database.table("any"), sql, columns);
    SqlReading reading = recent.get(key);
    if (reading == null) {
      DatasetNames names = context.names();
      reading =
          SqlReading.of(
              sql, database.dialect, columns, table -> database.name(table, names), PARSE_LIMIT);
      recent.put(key, reading);
      if (recent.size() > QUERIES_KEPT) {
        recent.remove(recent.keySet().iterator().next());
      }
    }
    return reading;
  }

  /** The type of a table's column is known only if the query returns that column alone. */
  private static List<Dataset> datasets(
      List<DatasetName> tables, ColumnLineage lineage, List<SchemaField> result) {
    List<Dataset> datasets = new ArrayList<>();
    for (DatasetName table : tables) {
      Map<String, SchemaField> fields = new LinkedHashMap<>();
      for (int i = 0; i < result.size(); i++) {
        SchemaField field = result.get(i);
        for (ColumnSource source : lineage.columns().get(i).sources()) {
          if (source.kind() == Kind.IDENTITY && source.dataset().equals(table)) {
            fields.putIfAbsent(
                source.field(), SchemaField.of(source.field(), field.type(), null, field.fields()));
          }
        }
      }
      datasets.add(Dataset.named(table).schema(List.copyOf(fields.values())).build());
    }
    return datasets;
  }
}
