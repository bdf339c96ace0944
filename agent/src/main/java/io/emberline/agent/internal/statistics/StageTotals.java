package io.emberline.agent.internal.statistics;

import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/** What the tasks of one stage moved, counting each partition once. It keeps one bit a task. */
final class StageTotals {
  private static final String ROWS_METRIC = "number of output rows";
  private static final Member ACCUMULABLES = Member.method(TaskInfo.class, "accumulables");

  final StageInfo info;
  final long executionId;
  final BitSet partitions = new BitSet();
  final Map<Long, MetricTotal> rowsByMetric = new HashMap<>();
  long rowsRead;
  long rowsWritten;

  /** One row counter's sum, and its parts if somebody has to split it between datasets. */
  static final class MetricTotal {
    long rows;
    int tasks;
    @Nullable Map<Integer, Long> byPartition;
  }

  StageTotals(StageInfo info, long executionId) {
    this.info = info;
    this.executionId = executionId;
  }

  boolean writesShuffle() {
    return info.shuffleDepId().isDefined();
  }

  void add(SparkListenerTaskEnd success, boolean keepsPartitions) {
    int partition = success.taskInfo().partitionId();
    if (partition < 0 || partitions.get(partition)) {
      return;
    }
    scala.collection.Iterator<?> updates =
        ((scala.collection.Iterable<?>) ACCUMULABLES.get(success.taskInfo())).iterator();
    if (!updates.hasNext()) {
      return; // Spark discarded this task's result
    }
    partitions.set(partition);
    while (updates.hasNext()) {
      AccumulableInfo update = (AccumulableInfo) updates.next();
      Object rows = isRows(update) ? Scala.orNull(update.update()) : null;
      if (rows instanceof Long) {
        count(update.id(), partition, (Long) rows, keepsPartitions);
      }
    }
    TaskMetrics metrics = success.taskMetrics();
    if (metrics != null) {
      rowsRead += metrics.inputMetrics().recordsRead();
      rowsWritten += metrics.outputMetrics().recordsWritten();
    }
  }

  private static boolean isRows(AccumulableInfo update) {
    return ROWS_METRIC.equals(Scala.orNull(update.name()));
  }

  private void count(long metricId, int partition, long rows, boolean keepsPartitions) {
    MetricTotal total = rowsByMetric.get(metricId);
    if (total == null) {
      total = new MetricTotal();
      total.byPartition = keepsPartitions ? new HashMap<>() : null;
      rowsByMetric.put(metricId, total);
    }
    total.rows += rows;
    total.tasks++;
    if (total.byPartition != null) {
      total.byPartition.put(partition, rows);
    }
  }
}
