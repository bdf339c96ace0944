package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.plantext.TableId;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.RowChanges;
import io.emberline.facets.Volume;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A write with the executions inside it. One of them names the table, another may have its path,
 * and a third the figures; together they make one output.
 */
final class NestedWrites {
  /** The top node of the plan that holds the outermost write, which names the job. */
  final String command;

  private final List<LoggedWrite> outermostFirst = new ArrayList<>();
  private final List<LoggedScan> scans = new ArrayList<>();
  private final Set<Long> executionIds = new HashSet<>();

  NestedWrites(LoggedWrite outermost, LoggedExecution execution) {
    command = execution.command;
    outermostFirst.add(outermost);
    takeWork(execution);
  }

  void add(LoggedExecution inner) {
    outermostFirst.addAll(inner.writes);
    takeWork(inner);
  }

  private void takeWork(LoggedExecution execution) {
    scans.addAll(execution.scans.values());
    if (!execution.isInternal()) {
      executionIds.add(execution.id);
    }
  }

  LoggedWrite outermost() {
    return outermostFirst.get(0);
  }

  void addTo(
      UseTally reads,
      UseTally writes,
      LoggedFigures figures,
      LoggedCatalog catalog,
      boolean hasSucceeded) {
    TableId table = first(LoggedWrite::table);
    LoggedUse target = target(table, catalog);
    if (outermost().isRowLevel()) {
      reads.add(LoggedUse.of(target.datasets(), null), null);
    }
    Lifecycle change = first(LoggedWrite::lifecycle);
    RowChanges rows = new WriteFigures(outermost(), figures).rowChanges();
    writes.add(
        target.map(dataset -> dataset.toBuilder().lifecycle(change).rowChanges(rows).build()),
        volume(figures));
    if (table != null && hasSucceeded && change == Lifecycle.DROP) {
      catalog.forget(table);
    }
  }

  /** An Iceberg write that does not name its table is known by its scan of it. */
  @Nullable String jobSuffix() {
    String own = outermost().jobSuffix();
    for (LoggedScan scan : scans) {
      own = own == null && scan.findsRowsToChange() ? scan.icebergName() : own;
    }
    return own;
  }

  private LoggedUse target(@Nullable TableId table, LoggedCatalog catalog) {
    LoggedUse found = first(NestedWrites::namedUse);
    LoggedUse named = found != null ? found : first(LoggedWrite::use);
    URI folder = first(LoggedWrite::folder);
    if (table != null && folder != null) {
      return LoggedUse.of(catalog.table(table, folder));
    }
    return named != null ? named : foundByScans(table, catalog);
  }

  /** Takes the fullest figures among the writes. Null for a statement that moves no rows. */
  private @Nullable Volume volume(LoggedFigures figures) {
    Volume volume = null;
    for (LoggedWrite write : outermostFirst) {
      if (write.counted() != LoggedWrite.Counted.NOWHERE) {
        Volume own = new WriteFigures(write, figures).volume(executionIds);
        volume = volume == null || figuresIn(own) > figuresIn(volume) ? own : volume;
      }
    }
    boolean wroteUnseen = volume == null && outermost().needsJob();
    return wroteUnseen ? figures.ofFileWriter(executionIds) : volume;
  }

  private static @Nullable LoggedUse namedUse(LoggedWrite write) {
    LoggedUse use = write.use();
    return use == null || use.datasets().isEmpty() ? null : use;
  }

  private static long figuresIn(Volume volume) {
    return Stream.of(volume.rows(), volume.bytes(), volume.files())
        .filter(OptionalLong::isPresent)
        .count();
  }

  /** A statement reads the rows that it changes, and Delta reads the log of what it writes. */
  private LoggedUse foundByScans(@Nullable TableId table, LoggedCatalog catalog) {
    Set<LoggedUse> changed = new LinkedHashSet<>();
    Set<URI> logs = new LinkedHashSet<>();
    for (LoggedScan scan : scans) {
      URI log = scan.deltaLogOf();
      if (scan.findsRowsToChange() && outermost().isRowLevel()) {
        changed.add(scan.use());
      } else if (log != null && (table == null || log.getPath().endsWith("/" + table.table()))) {
        logs.add(log);
      }
    }
    if (changed.size() == 1) {
      return changed.iterator().next();
    }
    logs.removeIf(log -> isRead(catalog.at(log)));
    if (logs.size() == 1 && (table != null || outermost().isRowLevel())) {
      return LoggedUse.of(catalog.delta(logs.iterator().next(), table));
    }
    return table != null
        ? catalog.table(table)
        : LoggedUse.unknown("what " + outermost().node().kind() + " wrote");
  }

  private boolean isRead(Dataset dataset) {
    return scans.stream()
        .flatMap(scan -> scan.use().datasets().stream())
        .anyMatch(read -> read.name().equals(dataset.name()));
  }

  private <T> @Nullable T first(Function<LoggedWrite, @Nullable T> property) {
    return outermostFirst.stream().map(property).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
