package io.emberline.agent.internal.statistics;

import io.emberline.agent.internal.spark.Scala;
import io.emberline.agent.internal.spark.StageInfos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;
import org.apache.spark.Success$;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/** What the tasks of one action moved. Spark's own sums count retried and sampling tasks twice. */
public final class TaskTotals {
  private final Map<Integer, StageTotals> byStageId = new HashMap<>();
  private final Map<Object, StageTotals> byShuffleId = new HashMap<>();
  private final List<StageTotals> stages = new ArrayList<>();
  private @Nullable Map<Long, List<StageTotals>> reporters;
  private final Set<Integer> cachedRdds = new HashSet<>(0);
  private final Set<Integer> claimedRdds = new HashSet<>(0);
  private boolean keepsPartitions;

  /** Keeps a count for each partition from now on, for a scan that reads several datasets. */
  public void keepPartitions() {
    keepsPartitions = true;
  }

  /** Notes a persisted RDD that an earlier job has computed. */
  public void mayBeCached(int rddId) {
    cachedRdds.add(rddId);
  }

  public void stageListed(StageInfo stage, long executionId) {
    // Under adaptive execution a lost shuffle is written again under a new stage id.
    Object shuffleId = Scala.orNull(stage.shuffleDepId());
    StageTotals totals =
        shuffleId == null ? byStageId.get(stage.stageId()) : byShuffleId.get(shuffleId);
    if (totals == null) {
      totals = new StageTotals(stage, executionId);
      stages.add(totals);
      if (shuffleId != null) {
        byShuffleId.put(shuffleId, totals);
      }
    }
    byStageId.put(stage.stageId(), totals);
  }

  public void taskEnded(SparkListenerTaskEnd task) {
    StageTotals stage = byStageId.get(task.stageId());
    if (stage != null && task.reason() instanceof Success$) {
      stage.add(task, keepsPartitions);
      reporters = null;
    }
  }

  public RowCount rows(long metricId) {
    if (reporters == null) {
      reporters = new HashMap<>();
      for (StageTotals stage : stages) {
        for (Long id : stage.rowsByMetric.keySet()) {
          reporters.computeIfAbsent(id, k -> new ArrayList<>(1)).add(stage);
        }
      }
    }
    return new RowCount(metricId, reporters.getOrDefault(metricId, List.of()));
  }

  /** Returns the rows that the tasks of the chosen executions say they wrote. */
  public long rowsWritten(LongPredicate executionIds) {
    long rows = 0;
    for (StageTotals stage : stages) {
      rows += executionIds.test(stage.executionId) ? stage.rowsWritten : 0;
    }
    return rows;
  }

  /**
   * Returns the records that tasks read from one RDD, the first time that it is asked. Null if no
   * task ran it, or a cache stood in for it.
   *
   * <p>Tasks count their input as a whole, so the figure is unmeasured if a stage also read
   * something else, or may have read a cache instead.
   */
  public @Nullable Records claimRecords(int rddId) {
    if (!claimedRdds.add(rddId)) {
      return null;
    }
    long records = -1;
    Set<Integer> filledCaches = new HashSet<>();
    for (StageTotals stage : stages) {
      List<RDDInfo> rdds = stage.partitions.isEmpty() ? List.of() : StageInfos.rdds(stage.info);
      boolean readsIt = false;
      boolean readsMore = false;
      boolean readsCache = false;
      for (RDDInfo rdd : rdds) {
        readsIt |= rdd.id() == rddId;
        readsCache |= cachedRdds.contains(rdd.id());
        readsMore |= rdd.id() != rddId && StageInfos.parentIds(rdd).isEmpty();
        readsMore |= rdd.storageLevel().isValid() && !filledCaches.add(rdd.id());
      }
      readsIt &= !readsCache;
      if (readsIt && readsMore) {
        return OptionalLong::empty;
      }
      if (readsIt) {
        records = Math.max(stage.rowsRead, records);
      }
    }
    OptionalLong count = OptionalLong.of(records);
    return records < 0 ? null : () -> count;
  }

  /** What tasks read from an RDD. */
  public interface Records {
    OptionalLong count();
  }
}
