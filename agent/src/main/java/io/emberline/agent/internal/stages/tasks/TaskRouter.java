package io.emberline.agent.internal.stages.tasks;

import io.emberline.agent.internal.spark.StageInfos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.Success$;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/** Takes each task's result to the totals of the run that it belongs to. */
public final class TaskRouter {
  /** All runs wait for a stage that they share, but its rows were read once: by the first. */
  private final Map<Integer, List<Listing>> byStage = new HashMap<>();

  private final IdentityHashMap<TaskTotals, List<Integer>> stagesOfRuns = new IdentityHashMap<>();
  private final Set<Integer> cachedRdds = new HashSet<>();

  private static final class Listing {
    final TaskTotals totals;
    final StageInfo stage;
    final long executionId;

    Listing(TaskTotals totals, StageInfo stage, long executionId) {
      this.totals = totals;
      this.stage = stage;
      this.executionId = executionId;
    }
  }

  /**
   * Notes whose stages a job lists.
   *
   * @param totals null for a job that belongs to no run
   */
  public void jobStarted(SparkListenerJobStart job, @Nullable TaskTotals totals, long executionId) {
    List<Integer> persisted = new ArrayList<>(0);
    for (StageInfo stage : StageInfos.of(job)) {
      for (RDDInfo rdd : StageInfos.rdds(stage)) {
        if (rdd.storageLevel().isValid()) {
          persisted.add(rdd.id());
        }
      }
      if (totals != null) {
        byStage
            .computeIfAbsent(stage.stageId(), id -> new ArrayList<>(1))
            .add(new Listing(totals, stage, executionId));
        stagesOfRuns.computeIfAbsent(totals, run -> new ArrayList<>()).add(stage.stageId());
      }
    }
    for (int rddId : persisted) {
      if (totals != null && cachedRdds.contains(rddId)) {
        totals.mayBeCached(rddId);
      }
    }
    cachedRdds.addAll(persisted);
  }

  public void taskEnded(SparkListenerTaskEnd task) {
    List<Listing> listings = byStage.get(task.stageId());
    if (listings != null && task.reason() instanceof Success$) {
      Listing first = listings.get(0);
      first.totals.taskSucceeded(task, first.stage, first.executionId);
    }
  }

  public void unpersisted(int rddId) {
    cachedRdds.remove(rddId);
  }

  /** Forgets a run: what Spark says of its tasks later is ignored. */
  @SuppressWarnings("ReferenceEquality")
  public void release(TaskTotals totals) {
    for (int stageId :
        Objects.requireNonNullElse(stagesOfRuns.remove(totals), List.<Integer>of())) {
      List<Listing> listings = byStage.get(stageId);
      if (listings != null
          && listings.removeIf(one -> one.totals == totals)
          && listings.isEmpty()) {
        byStage.remove(stageId);
      }
    }
  }
}
