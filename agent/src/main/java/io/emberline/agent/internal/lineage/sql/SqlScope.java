package io.emberline.agent.internal.lineage.sql;

import io.emberline.agent.internal.lineage.columns.Flow;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What names mean at one place in a query. */
final class SqlScope {
  final @Nullable SqlScope outer;

  /** The items of the FROM clause, by alias. */
  final Map<String, SqlRows> items = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  final Map<String, SqlRows> commonTables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The columns of each named window. */
  final Map<String, Flow> windows = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** What a star gives, and where a name without a qualifier is sought. */
  SqlRows all = new SqlRows();

  /** The select list, in the clauses that may refer to it. */
  SqlRows selected = new SqlRows();

  SqlScope(@Nullable SqlScope outer) {
    this.outer = outer;
  }

  @Nullable SqlRows item(String alias) {
    SqlRows rows = items.get(alias);
    return rows != null || outer == null ? rows : outer.item(alias);
  }

  @Nullable SqlRows commonTable(String name) {
    SqlRows rows = commonTables.get(name);
    return rows != null || outer == null ? rows : outer.commonTable(name);
  }
}
