package io.emberline.agent.internal.connectors.jdbc;

import io.emberline.agent.internal.columns.ColumnOptions;
import io.emberline.agent.internal.columns.Flow;
import io.emberline.agent.internal.columns.Untraceable;
import io.emberline.agent.internal.connectors.jdbc.SqlRows.Entry;
import io.emberline.agent.internal.guard.Deadline;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.DatasetName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a query that the database runs reads, as far as its text tells. */
final class SqlReading {
  private static final int MAX_LENGTH = 1_000_000;
  private static final int MAX_NAMES_SHOWN = 10;

  final List<DatasetName> tables;
  final @Nullable ColumnLineage lineage;

  /** What is missing from the tables or the lineage, and why. */
  final @Nullable String problem;

  private SqlReading(
      List<DatasetName> tables, @Nullable ColumnLineage lineage, @Nullable String problem) {
    this.tables = tables;
    this.lineage = lineage;
    this.problem = problem;
  }

  /**
   * Reads a query within a time limit.
   *
   * @param names the columns of its result, as the database gave them to Spark
   * @param naming names a table, given its name in the query
   */
  static SqlReading of(
      String sql,
      Dialect dialect,
      List<String> names,
      Function<String, DatasetName> naming,
      Duration limit) {
    if (sql.length() > MAX_LENGTH) {
      return failed("it is longer than " + MAX_LENGTH + " characters");
    }
    try {
      return Deadline.within(limit, () -> read(sql, new SqlSelects(dialect, naming), names));
    } catch (Untraceable | TimeoutException e) {
      return failed(e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return failed("the wait for the parser was interrupted");
    } catch (Exception e) {
      // Only the kind of failure: a message from the parser may quote the SQL.
      Throwable cause = e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e;
      return failed("the parser ended in " + cause.getClass().getSimpleName());
    }
  }

  private static SqlReading failed(@Nullable String reason) {
    return new SqlReading(List.of(), null, "Cannot name the tables of a JDBC query: " + reason);
  }

  private static SqlReading read(String sql, SqlSelects selects, List<String> names) {
    SqlRows rows = selects.rows(SqlParser.parse(sql, selects.dialect), null);
    SqlColumns columns = selects.columns;
    if (columns.tables().isEmpty() && selects.callsTableFunction) {
      return failed("its rows come from a function");
    }
    List<Flow> values = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Entry entry = rows.at(i, names.size());
      boolean fits =
          entry != null && (entry.name == null || entry.name.equalsIgnoreCase(names.get(i)));
      values.add(
          entry != null && entry.value != null && fits
              ? entry.value
              : columns.get(rows, names.get(i)));
    }
    columns.finish();
    return new SqlReading(
        columns.tables(),
        selects.graph.lineage(names, values, ColumnOptions.DEFAULTS),
        doubts(columns.doubtful()));
  }

  private static @Nullable String doubts(Set<String> names) {
    return names.isEmpty()
        ? null
        : "Column lineage is incomplete: the text of a JDBC query does not tell the source of "
            + names.stream().limit(MAX_NAMES_SHOWN).collect(Collectors.joining(", "))
            + ". Name its columns and qualify them with their tables";
  }
}
