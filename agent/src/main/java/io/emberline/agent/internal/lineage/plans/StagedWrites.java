package io.emberline.agent.internal.lineage.plans;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.BoundedMap;
import java.util.Map;

/** Keeps the writes that only staged files, for the run of the commit that adds them. */
final class StagedWrites {
  private static final int MAX_TABLES = 100;

  private final Map<DatasetName, Uncommitted> byTable = new BoundedMap<>(MAX_TABLES);

  private static final class Uncommitted {
    final Problems problems = new Problems();
    Footprint footprint = Footprint.of(Footprint.Effect.WRITES, "").build();
    long startMillis = Long.MAX_VALUE;
    long slowestMillis = -1;
  }

  void keep(Footprint part, Problems problems, long startMillis, long endMillis) {
    for (Dataset table : part.outputs()) {
      Uncommitted work = byTable.computeIfAbsent(table.name(), name -> new Uncommitted());
      work.footprint = work.footprint.plus(part);
      work.problems.addAll(problems);
      work.startMillis = Math.min(work.startMillis, startMillis);
      if (endMillis - startMillis > work.slowestMillis) {
        work.slowestMillis = endMillis - startMillis;
        work.footprint = work.footprint.toBuilder().stages(part.stages()).build();
      }
    }
  }

  /** After one part has failed, nothing will commit the others. */
  void discard(Footprint failed) {
    failed.outputs().forEach(table -> byTable.remove(table.name()));
  }

  Footprint addTo(Footprint commit, Problems problems) {
    Footprint whole = commit;
    long start = Long.MAX_VALUE;
    for (Dataset table : commit.outputs()) {
      Uncommitted work = byTable.remove(table.name());
      if (work != null) {
        problems.addAll(work.problems);
        start = Math.min(start, work.startMillis);
        whole =
            whole.plus(work.footprint).toBuilder()
                .stages(work.footprint.stages())
                .startMillis(start)
                .build();
      }
    }
    return whole;
  }
}
