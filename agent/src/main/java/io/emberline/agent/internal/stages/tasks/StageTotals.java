package io.emberline.agent.internal.stages.tasks;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.TaskInfo;

/** What the tasks of one stage moved, counting each partition once. */
final class StageTotals {
  private static final Accessor ACCUMULABLES = Accessor.method(TaskInfo.class, "accumulables");

  final StageRdds rdds;
  final long executionId;
  final BitSet partitions = new BitSet();
  final Map<Long, RowCounter> counters = new HashMap<>();

  /** The records that Spark counts for a task's input as a whole. */
  final RowCounter recordsRead = new RowCounter(this, false);

  long recordsWritten;
  long bytesWritten;
  boolean wroteEmptyFile;

  StageTotals(StageInfo info, long executionId) {
    rdds = new StageRdds(info);
    this.executionId = executionId;
  }

  boolean ranWhole() {
    return partitions.cardinality() == rdds.partitionCount();
  }

  /**
   * @param splitMetrics the metrics whose rows must be kept partition by partition
   */
  void add(SparkListenerTaskEnd success, Set<Long> splitMetrics) {
    TaskInfo task = success.taskInfo();
    int partition = task.partitionId() < 0 ? task.index() : task.partitionId();
    scala.collection.Iterator<?> updates =
        ((scala.collection.Iterable<?>) ACCUMULABLES.get(task)).iterator();
    // A task without updates is one whose result Spark discarded.
    if (partitions.get(partition) || !updates.hasNext()) {
      return;
    }
    partitions.set(partition);
    while (updates.hasNext()) {
      AccumulableInfo update = (AccumulableInfo) updates.next();
      if (TaskTotals.countsRows(Scala.orNull(update.name())) && update.update().isDefined()) {
        Object rows = update.update().get(); // text, in an event log
        counter(update.id(), splitMetrics)
            .add(partition, rows instanceof Long ? (Long) rows : Long.parseLong(rows.toString()));
      }
    }
    TaskMetrics metrics = success.taskMetrics();
    if (metrics != null) {
      recordsRead.add(partition, metrics.inputMetrics().recordsRead());
      recordsWritten += metrics.outputMetrics().recordsWritten();
      bytesWritten += metrics.outputMetrics().bytesWritten();
      wroteEmptyFile |=
          metrics.outputMetrics().bytesWritten() > 0
              && metrics.outputMetrics().recordsWritten() == 0;
    }
  }

  private RowCounter counter(Long metricId, Set<Long> splitMetrics) {
    RowCounter counter = counters.get(metricId);
    if (counter == null) {
      counter = new RowCounter(this, splitMetrics.contains(metricId));
      counters.put(metricId, counter);
    }
    return counter;
  }
}
