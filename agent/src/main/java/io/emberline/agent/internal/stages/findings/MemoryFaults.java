package io.emberline.agent.internal.stages.findings;

import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.facets.internal.stages.Finding.Kind;
import io.emberline.facets.internal.stages.TaskCosts;
import io.emberline.facets.internal.text.Units;
import org.jspecify.annotations.Nullable;

/** SPILL and GC: a stage's tasks had too little memory. */
final class MemoryFaults {
  private static final int MIN_GC_PERCENT = 20;

  private MemoryFaults() {}

  static @Nullable Fault garbage(StageEvidence stage) {
    long gcMillis = stage.tasks.costs().isPresent() ? stage.tasks.costs().get().gcMillis() : 0;
    long runMillis = stage.stage.tasks().runMillis();
    if (gcMillis < Diagnosis.MIN_RECOVERABLE_MILLIS
        || gcMillis * 100 < runMillis * MIN_GC_PERCENT) {
      return null;
    }
    String facts =
        stage.title()
            + " spent "
            + Units.duration(gcMillis)
            + " of its tasks' "
            + Units.duration(runMillis)
            + " collecting garbage.";
    return new Fault(
            Kind.GC,
            stage.id(),
            facts,
            "Give the executors more memory per core, or keep fewer objects in caches and in your own functions.")
        .causedBy("memory")
        .costing(stage.savedBy(gcMillis));
  }

  static @Nullable Fault spill(StageEvidence stage) {
    TaskCosts costs = stage.tasks.costs().orElse(null);
    if (costs == null || costs.spillBytes() == 0) {
      return null;
    }
    String facts =
        stage.title()
            + " spilled "
            + Units.bytes(costs.spillBytes())
            + " to disk, with at most "
            + Units.bytes(costs.peakMemoryBytes())
            + " of memory in one task.";
    String remedy =
        stage.plan.inputs().stream().anyMatch(LoggedNode::gathers)
            ? "All rows pass through one task here, so give the window or aggregate a key."
            : "Use more partitions, or give the executors more memory per core.";
    return new Fault(Kind.SPILL, stage.id(), facts, remedy)
        .causedBy("memory")
        .weighing(costs.spillBytes());
  }
}
