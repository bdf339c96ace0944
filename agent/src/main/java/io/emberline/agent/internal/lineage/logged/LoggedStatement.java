package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.lineage.NestedWrites;
import io.emberline.agent.internal.lineage.catalog.LoggedTables;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.spi.LoggedResult;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * A write with the executions inside it. One of them names the table, another may have its path,
 * and a third the figures; together they make one output.
 */
final class LoggedStatement {
  /** Carries the figures of a write, which may have no dataset. */
  private static final Dataset NAMELESS = Dataset.named(DatasetName.of("", "")).build();

  /** The top node of the plan that holds the outermost write, which names the job. */
  final String command;

  final LoggedUse outermost;

  private final List<Map.Entry<LoggedNode, LoggedUse>> outermostFirst = new ArrayList<>();
  private final List<LoggedUse> scans = new ArrayList<>();
  private final Set<Long> executionIds = new HashSet<>();

  LoggedStatement(Map.Entry<LoggedNode, LoggedUse> write, LoggedExecution execution) {
    command = execution.command;
    outermost = write.getValue();
    outermostFirst.add(write);
    takeWork(execution);
  }

  void add(LoggedExecution inner) {
    outermostFirst.addAll(inner.writes);
    takeWork(inner);
  }

  void addTo(
      UseTally reads,
      UseTally writes,
      LoggedFigures figures,
      LoggedTables tables,
      boolean hasSucceeded) {
    TableIdentifier table = first(use -> use.table() != null).map(LoggedUse::table).orElse(null);
    LoggedUse target =
        first(use -> !use.datasets().isEmpty())
            .or(() -> first(use -> !use.isNamedLater()))
            .orElseGet(() -> foundByScans(table, tables));
    if (outermost.changesRows()) {
      reads.add(LoggedUse.of(target.datasets()).build(), null);
    }
    URI location = target.location();
    Dataset link =
        table == null || location == null ? NAMELESS : tables.at(location, table).build();
    Dataset change = written(NAMELESS, figures);
    boolean wroteUnseen = change.volume() == null && outermost.needsJob();
    writes.add(
        target.toBuilder().completion(one -> written(one.mergedWith(link), figures)).build(),
        wroteUnseen ? figures.ofFileWriter(executionIds) : change.volume());
    if (table != null && hasSucceeded && change.lifecycle() == Lifecycle.DROP) {
      tables.forget(table);
    }
  }

  /** A write that does not name its table is known by its scan of it. */
  @Nullable String jobSuffix() {
    String own = outermost.jobSuffix();
    for (LoggedUse scan : scans) {
      own = own == null && scan.changesRows() ? scan.jobSuffix() : own;
    }
    return own;
  }

  private void takeWork(LoggedExecution execution) {
    execution.scans.values().forEach(scan -> scans.add(scan.use));
    if (!execution.isInternal()) {
      executionIds.add(execution.id);
    }
  }

  /** Returns a dataset as the writes have left it, from the innermost outwards. */
  private Dataset written(Dataset dataset, LoggedFigures figures) {
    OptionalLong rows = figures.ofTasks(executionIds, false).rows();
    Dataset nested = dataset;
    for (int i = outermostFirst.size() - 1; i >= 0; i--) {
      LoggedUse write = outermostFirst.get(i).getValue();
      LoggedResult result =
          new NodeResult(outermostFirst.get(i).getKey(), figures, executionIds, rows);
      Dataset own =
          dataset.toBuilder()
              .volume(write.meter().measure(result))
              .rowChanges(write.rowChanges().apply(result))
              .build();
      nested = write.completion().apply(NestedWrites.join(own, nested));
    }
    return nested;
  }

  /** A statement reads the rows that it changes, and a store its books on what it writes. */
  private LoggedUse foundByScans(@Nullable TableIdentifier table, LoggedTables tables) {
    Map<List<Dataset>, LoggedUse> changed = new HashMap<>();
    Map<URI, LoggedUse> books = new HashMap<>();
    for (LoggedUse scan : scans) {
      URI location = scan.isBookkeeping() && !isRead(scan.datasets()) ? scan.location() : null;
      if (scan.changesRows() && outermost.changesRows()) {
        changed.put(scan.datasets(), scan);
      } else if (location != null
          && (table == null || location.getPath().endsWith("/" + table.table()))) {
        books.put(location, scan);
      }
    }
    if (changed.size() == 1) {
      return changed.values().iterator().next();
    }
    if (books.size() == 1 && (table != null || outermost.changesRows())) {
      return books.values().iterator().next();
    }
    String kind = outermostFirst.get(0).getKey().kind();
    return (table != null ? tables.use(table) : LoggedUse.unknown(Loss.NO_LOGGED_SINK.of(kind)))
        .build();
  }

  private boolean isRead(List<Dataset> datasets) {
    return scans.stream()
        .filter(scan -> !scan.isBookkeeping())
        .flatMap(scan -> scan.datasets().stream())
        .anyMatch(read -> datasets.stream().anyMatch(one -> one.name().equals(read.name())));
  }

  private Optional<LoggedUse> first(Predicate<LoggedUse> test) {
    return outermostFirst.stream().map(Map.Entry::getValue).filter(test).findFirst();
  }
}
