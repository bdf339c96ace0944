package io.emberline.agent.internal.lineage.sql;

import io.emberline.agent.internal.lineage.columns.ColumnOptions;
import io.emberline.agent.internal.lineage.columns.Flow;
import io.emberline.agent.internal.lineage.columns.Untraceable;
import io.emberline.agent.internal.lineage.sql.SqlRows.Entry;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Problem;
import io.emberline.facets.internal.Loss;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a query that the database runs reads, as far as its text tells. */
public final class SqlReading {
  private static final int MAX_LENGTH = 1_000_000;
  private static final int MAX_NAMES_SHOWN = 10;

  public final List<DatasetName> tables;
  public final @Nullable ColumnLineage lineage;

  /** What is missing from the tables or the lineage, and why. */
  public final @Nullable Problem problem;

  private SqlReading(
      List<DatasetName> tables, @Nullable ColumnLineage lineage, @Nullable Problem problem) {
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
  public static SqlReading of(
      String sql,
      String dialect,
      List<String> names,
      Function<String, DatasetName> naming,
      Duration limit) {
    if (sql.length() > MAX_LENGTH) {
      return failed("it is longer than " + MAX_LENGTH + " characters");
    }
    try {
      return read(sql, new SqlSelects(Dialect.of(dialect), naming), names, limit);
    } catch (Untraceable e) {
      return failed(e.getMessage());
    } catch (RuntimeException | StackOverflowError e) {
      // Only the kind of failure: a message from the parser may quote the SQL.
      return failed("the parser ended in " + e.getClass().getSimpleName());
    }
  }

  private static SqlReading failed(@Nullable String reason) {
    return new SqlReading(List.of(), null, Loss.UNREADABLE_QUERY.of(reason));
  }

  private static SqlReading read(
      String sql, SqlSelects selects, List<String> names, Duration limit) {
    SqlRows rows = selects.rows(SqlParser.parse(sql, selects.dialect, limit), null);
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

  private static @Nullable Problem doubts(Set<String> names) {
    return names.isEmpty()
        ? null
        : Loss.AMBIGUOUS_COLUMNS.of(
            names.stream().limit(MAX_NAMES_SHOWN).collect(Collectors.joining(", ")));
  }
}
