package io.emberline.agent.internal.connectors.iceberg;

import io.emberline.agent.internal.spark.Contexts;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The commits of one SQL execution. Iceberg announces a commit on the thread that makes it, which
 * knows its execution, so concurrent statements on one table keep their own.
 */
final class Commits {
  private static final Map<Long, Commits> OPEN = new ConcurrentHashMap<>();

  /** Iceberg reports on a commit right after it has announced it. */
  private static final ThreadLocal<Commit> UNREPORTED = new ThreadLocal<>();

  /** The listener stays in Iceberg when a later context runs without the agent. */
  private static volatile WeakReference<@Nullable SparkContext> heard = new WeakReference<>(null);

  private final List<Commit> made = new CopyOnWriteArrayList<>();

  /** Set for a statement whose plan names no table. */
  private final @Nullable SparkSession looksUpIn;

  private Commits(@Nullable SparkSession looksUpIn) {
    this.looksUpIn = looksUpIn;
  }

  static void hearOnly(@Nullable SparkContext spark) {
    heard = new WeakReference<>(spark);
  }

  static Commits open(long executionId, @Nullable SparkSession looksUpIn) {
    Commits commits = new Commits(looksUpIn);
    OPEN.put(executionId, commits);
    return commits;
  }

  static void close(long executionId) {
    OPEN.remove(executionId);
    UNREPORTED.remove();
  }

  List<Commit> all() {
    return made;
  }

  /** Returns a table's commits, once: a multi-insert may write several tables, or one twice. */
  List<Commit> claim(IcebergTable table) {
    List<Commit> own = new ArrayList<>(made);
    own.removeIf(commit -> !commit.tableName.equals(table.name()));
    made.removeAll(own);
    return own;
  }

  static void made(Object event) {
    SparkContext spark = Contexts.current();
    if (spark == null || !spark.equals(heard.get())) {
      return;
    }
    String execution = spark.getLocalProperty("spark.sql.execution.id");
    Commits open = execution == null ? null : OPEN.get(Long.parseLong(execution));
    if (open == null) {
      IcebergProcedures.committedAlone(event);
      return;
    }
    Commit commit = new Commit(event);
    open.made.add(commit);
    expectReport(commit);
    if (open.looksUpIn != null) {
      IcebergProcedures.findTable(commit, open.looksUpIn);
    }
  }

  static void expectReport(Commit commit) {
    UNREPORTED.set(commit);
  }

  static void reported(Object report) {
    Commit commit = UNREPORTED.get();
    if (commit == null || commit.take(report)) {
      UNREPORTED.remove();
    }
  }

  /** Returns the table as these commits left it. Their figures add up, and the last one reports. */
  static Dataset applied(List<Commit> commits, Dataset dataset, IcebergTable table) {
    if (commits.isEmpty()) {
      return dataset.withVolume(Volume.of(0, 0, 0));
    }
    Commit last = commits.get(commits.size() - 1);
    return dataset.toBuilder()
        .volume(
            commits.stream()
                .map(commit -> commit.volume(table.table()))
                .reduce(Volume::plus)
                .orElseThrow())
        .version(Long.toString(last.snapshotId))
        .reports(List.of(last.facet()))
        .build();
  }
}
