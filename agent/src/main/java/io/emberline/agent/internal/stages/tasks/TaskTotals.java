package io.emberline.agent.internal.stages.tasks;

import io.emberline.agent.internal.spark.StageInfos;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/** What the tasks of one run moved. Spark's own sums count retried and sampling tasks twice. */
public final class TaskTotals {
  private final Map<Integer, StageTotals> shuffleWritersByRdd = new HashMap<>();
  private final List<StageTotals> stages = new ArrayList<>();
  private final Set<Long> splitMetrics = new HashSet<>(0);
  private final Set<Integer> computedRdds = new HashSet<>(0);
  private final Set<Integer> cachedRdds = new HashSet<>(0);
  private final Set<Integer> claimedRdds = new HashSet<>(0);
  private final Map<Long, List<RowCounter>> countersByMetric = new HashMap<>();
  private boolean isClosed;

  /** Whether a metric of this display name is one that is counted here. */
  public static boolean countsRows(@Nullable String metricName) {
    return metricName != null && metricName.endsWith("output rows");
  }

  /** Keeps a count for each partition, for a scan that reads several datasets. */
  public void keepPartitionsOf(long metricId) {
    splitMetrics.add(metricId);
  }

  /** Notes the persisted RDDs of a job that an earlier job has computed. */
  public void mayBeCached(List<Integer> rddIds) {
    cachedRdds.addAll(rddIds);
  }

  /**
   * Returns what takes the rows of a stage.
   *
   * @param finished the stage's partitions as they get done
   */
  public StageTotals ofStage(
      StageRdds rdds, boolean writesShuffle, long executionId, BitSet finished) {
    StageTotals totals = new StageTotals(this, rdds, executionId);
    // Under adaptive execution a lost shuffle is written again under a new stage id.
    StageTotals earlier =
        writesShuffle && !rdds.all().isEmpty()
            ? shuffleWritersByRdd.putIfAbsent(rdds.all().get(0).id(), totals)
            : null;
    if (earlier == null) {
      stages.add(totals);
      if (!meetsCache(totals)) {
        rdds.all().forEach(rdd -> computedRdds.add(rdd.id()));
      }
    } else {
      totals = earlier;
    }
    totals.finished.add(finished);
    return totals;
  }

  /** Notes that the run has ended: it takes no later task. */
  public void close() {
    isClosed = true;
  }

  public boolean isClosed() {
    return isClosed;
  }

  /**
   * Returns the rows that a scan's metric counted.
   *
   * @param rddId the RDD that the scan reads, or {@link RowCount#NO_RDD}
   */
  public RowCount rows(long metricId, int rddId) {
    return new RowCount(countersByMetric.getOrDefault(metricId, List.of()), rddId);
  }

  /** Returns true the first time, so that a read which several plans lead to is given once. */
  public boolean claim(int rddId) {
    return claimedRdds.add(rddId);
  }

  /** Whether a task computed this RDD at a time when no cache could have stood in for it. */
  public boolean computed(int rddId) {
    return computedRdds.contains(rddId);
  }

  /**
   * Returns the records that tasks read from an RDD that counts them. Tasks count their input as a
   * whole, so there is no figure if a stage also read something else, or a cache.
   */
  public OptionalLong records(int rddId) {
    List<RowCounter> counters = new ArrayList<>(1);
    Set<Integer> filledCaches = new HashSet<>();
    for (StageTotals stage : stagesComputing(rddId)) {
      for (RDDInfo rdd : stage.rdds.all()) {
        boolean isOtherInput = rdd.id() != rddId && StageInfos.parentIds(rdd).isEmpty();
        if (isOtherInput || (rdd.storageLevel().isValid() && !filledCaches.add(rdd.id()))) {
          return OptionalLong.empty();
        }
      }
      counters.add(stage.recordsRead);
    }
    return counters.isEmpty() ? OptionalLong.empty() : new RowCount(counters, rddId).total();
  }

  /** Returns the rows that the tasks of the chosen executions say they wrote. */
  public long rowsWritten(LongPredicate executionIds) {
    long rows = 0;
    for (StageTotals stage : stages) {
      rows += executionIds.test(stage.executionId) ? stage.recordsWritten : 0;
    }
    return rows;
  }

  /** Returns the bytes that they say they wrote, which only some writers take from their files. */
  public long bytesWritten(LongPredicate executionIds) {
    return stages.stream()
        .filter(stage -> executionIds.test(stage.executionId))
        .mapToLong(stage -> stage.bytesWritten)
        .sum();
  }

  /** Whether a task of the chosen executions wrote bytes and no row. */
  public boolean wroteEmptyFile(LongPredicate executionIds) {
    return stages.stream()
        .anyMatch(stage -> stage.wroteEmptyFile && executionIds.test(stage.executionId));
  }

  RowCounter newCounter(StageTotals stage, Long metricId) {
    RowCounter counter = new RowCounter(stage, splitMetrics.contains(metricId));
    countersByMetric.computeIfAbsent(metricId, id -> new ArrayList<>(1)).add(counter);
    return counter;
  }

  private boolean meetsCache(StageTotals stage) {
    for (int cached : cachedRdds) {
      if (stage.rdds.find(cached) != null) {
        return true;
      }
    }
    return false;
  }

  private List<StageTotals> stagesComputing(int rddId) {
    List<StageTotals> computing = new ArrayList<>(1);
    for (StageTotals stage : stages) {
      if (stage.rdds.find(rddId) != null && !meetsCache(stage)) {
        computing.add(stage);
      }
    }
    return computing;
  }
}
