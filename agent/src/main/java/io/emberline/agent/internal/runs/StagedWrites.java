package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.input.capture.RunKey;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.BoundedMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Joins the executions that write a procedure's files, and its later commit, into one run. */
final class StagedWrites {
  private static final int MAX_TABLES = 100;

  private final Map<DatasetName, Uncommitted> byTable = new BoundedMap<>(MAX_TABLES);

  private static final class Uncommitted {
    final Problems problems = new Problems();
    Footprint summary = Footprint.of(Footprint.Effect.WRITES, "").build();
    long startMillis = Long.MAX_VALUE;
    long slowestMillis = -1;
  }

  /** Returns a run's result with any parts that it commits, or null if it is such a part. */
  @Nullable EndedRun complete(EndedRun result) {
    if (result.run().key.kind() == RunKey.Kind.COMMIT) {
      return committed(result);
    }
    if (result.footprint().effect() != Footprint.Effect.STAGES_FILES) {
      return result;
    }
    if (result.ending().succeeded()) {
      result.footprint().outputs().forEach(table -> keep(table.name(), result));
      return null;
    }
    // A part that fails has a run of its own, and its procedure commits nothing.
    result.footprint().outputs().forEach(table -> byTable.remove(table.name()));
    return result;
  }

  private void keep(DatasetName table, EndedRun part) {
    Uncommitted work = byTable.computeIfAbsent(table, name -> new Uncommitted());
    work.summary = work.summary.plus(part.footprint());
    work.problems.addAll(part.run().scope.problems());
    work.startMillis = Math.min(work.startMillis, part.startMillis());
    if (part.millis() > work.slowestMillis) {
      work.slowestMillis = part.millis();
      work.summary = work.summary.toBuilder().stages(part.footprint().stages()).build();
    }
  }

  private EndedRun committed(EndedRun commit) {
    Footprint summary = commit.footprint();
    long start = commit.startMillis();
    for (Dataset table : commit.footprint().outputs()) {
      Uncommitted work = byTable.remove(table.name());
      if (work != null) {
        summary = summary.plus(work.summary).toBuilder().stages(work.summary.stages()).build();
        commit.run().scope.problems().addAll(work.problems);
        start = Math.min(start, work.startMillis);
      }
    }
    return EndedRun.of(commit.run(), commit.ending(), start, commit.endMillis(), summary);
  }
}
