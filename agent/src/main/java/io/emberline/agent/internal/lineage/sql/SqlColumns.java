package io.emberline.agent.internal.lineage.sql;

import io.emberline.agent.internal.lineage.columns.Flow;
import io.emberline.agent.internal.lineage.columns.FlowGraph;
import io.emberline.agent.internal.lineage.sql.SqlRows.Entry;
import io.emberline.facets.ColumnSource.Kind;
import io.emberline.facets.DatasetName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides which stored table each column name belongs to, and notes where the text does not say.
 */
final class SqlColumns {
  private final FlowGraph graph;
  private final Map<DatasetName, Map<String, Flow>> tables = new LinkedHashMap<>();
  private final Set<String> doubtful = new LinkedHashSet<>();
  private final List<Runnable> undecided = new ArrayList<>();
  private final List<Runnable> wholeRows = new ArrayList<>();

  SqlColumns(FlowGraph graph) {
    this.graph = graph;
  }

  SqlRows read(DatasetName table) {
    columnsOf(table);
    return new SqlRows().add(Entry.columnsOf(table));
  }

  List<DatasetName> tables() {
    return List.copyOf(tables.keySet());
  }

  /** The names whose sources are left out, wholly or in part. */
  Set<String> doubtful() {
    return doubtful;
  }

  /** Returns a column of the rows, or null if they surely have none of that name. */
  @Nullable Flow find(SqlRows rows, String name) {
    Flow listed = rows.listed(name);
    List<Entry> candidates = rows.unlisted();
    if (listed != null || candidates.isEmpty()) {
      return listed;
    }
    if (candidates.size() == 1) {
      return in(candidates.get(0), name);
    }
    Flow value = graph.step(Kind.IDENTITY);
    undecided.add(() -> value.from(decide(candidates, name)));
    return value;
  }

  Flow get(@Nullable SqlRows rows, String name) {
    Flow found = rows == null ? null : find(rows, name);
    return found != null ? found : unknown(name);
  }

  Flow unknown(String name) {
    doubtful.add(name);
    return graph.constant();
  }

  /** Makes each column an input of the target; of a stored table, each that the query shows. */
  void allInto(SqlRows rows, Flow target) {
    for (Entry entry : rows.entries) {
      DatasetName table = entry.table;
      if (table != null) {
        wholeRows.add(() -> columnsOf(table).values().forEach(target::from));
      } else if (entry.value != null) {
        target.from(entry.value);
      }
    }
  }

  /** Settles what had to wait until the whole query had been read. */
  void finish() {
    undecided.forEach(Runnable::run);
    wholeRows.forEach(Runnable::run);
  }

  /** The database accepted the name as unambiguous, so a table known to have it is the one. */
  private Flow decide(List<Entry> candidates, String name) {
    for (Entry candidate : candidates) {
      if (candidate.table != null && columnsOf(candidate.table).containsKey(name)) {
        return in(candidate, name);
      }
    }
    return unknown(name);
  }

  private Flow in(Entry unlisted, String name) {
    DatasetName table = unlisted.table;
    if (table == null) {
      return unlisted.value != null ? unlisted.value : unknown(name);
    }
    return columnsOf(table).computeIfAbsent(name, field -> graph.stored(List.of(table), field));
  }

  private Map<String, Flow> columnsOf(DatasetName table) {
    return tables.computeIfAbsent(table, unused -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
  }
}
