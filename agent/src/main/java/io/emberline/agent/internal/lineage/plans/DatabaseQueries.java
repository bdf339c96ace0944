package io.emberline.agent.internal.lineage.plans;

import io.emberline.agent.internal.lineage.naming.DatasetNames;
import io.emberline.agent.internal.lineage.sql.SqlReading;
import io.emberline.agent.spi.Lookup;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.ResolvedDataset;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.ColumnSource;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.SchemaField;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.apache.spark.sql.types.StructType;

/** Describes the queries that one execution has a database run. They are parsed as look-ups. */
final class DatabaseQueries {
  private static final Duration PARSE_LIMIT = Duration.ofSeconds(5);

  private final SessionContext context;
  private final Runnable onAnswer;
  private final Map<List<Object>, Optional<SqlReading>> asked = new HashMap<>(0);

  /**
   * @param onAnswer forgets the sources that were described without the answer
   */
  DatabaseQueries(SessionContext context, Runnable onAnswer) {
    this.context = context;
    this.onAnswer = onAnswer;
  }

  boolean hasUnanswered() {
    return asked.containsValue(Optional.empty());
  }

  ReadSource read(
      String sql, String dialect, StructType result, Function<String, ResolvedDataset> naming) {
    DatasetNames names = context.application.names;
    List<String> columns = List.of(result.fieldNames());
    List<Object> key = List.of(naming.apply("any"), sql, columns);
    if (!asked.containsKey(key)) {
      SqlReading known = context.application.queries.get(key);
      asked.put(key, Optional.ofNullable(known));
      if (known == null) {
        Function<String, DatasetName> named =
            naming.andThen(table -> names.of(table.namespace(), table.name()));
        parse(key, () -> SqlReading.of(sql, dialect, columns, named, PARSE_LIMIT));
      }
    }
    return asked
        .getOrDefault(key, Optional.empty())
        .map(reading -> source(reading, context.schema(result)))
        .orElse(ReadSource.NONE);
  }

  private void parse(List<Object> key, Callable<SqlReading> work) {
    context
        .scope
        .lookups()
        .start(
            Lookup.of(
                "name the tables of a database's query",
                SqlReading.class,
                work,
                reading -> reading),
            reading -> {
              context.application.queries.put(key, reading);
              asked.put(key, Optional.of(reading));
              onAnswer.run();
            });
  }

  /** The type of a table's column is known only if the query returns that column alone. */
  private ReadSource source(SqlReading reading, List<SchemaField> result) {
    if (reading.problem != null) {
      context.unnamed(reading.problem);
    }
    ColumnLineage lineage = reading.lineage;
    if (lineage == null || reading.tables.isEmpty()) {
      return ReadSource.NONE;
    }
    List<Dataset> datasets = new ArrayList<>();
    for (DatasetName table : reading.tables) {
      Map<String, SchemaField> fields = new LinkedHashMap<>();
      for (int i = 0; i < result.size(); i++) {
        SchemaField field = result.get(i);
        for (ColumnSource source : lineage.columns().get(i).sources()) {
          if (source.kind() == ColumnSource.Kind.IDENTITY && source.dataset().equals(table)) {
            fields.putIfAbsent(
                source.field(), SchemaField.of(source.field(), field.type(), null, field.fields()));
          }
        }
      }
      datasets.add(Dataset.named(table).schema(List.copyOf(fields.values())).build());
    }
    return ReadSource.of(datasets).withLineage(lineage);
  }
}
