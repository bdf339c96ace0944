package io.emberline.agent.internal.stages.tasks;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.TaskInfo;
import scala.collection.Iterator;

/** The rows that one stage moved for a run, with the stages that wrote its shuffle again. */
public final class StageTotals {
  private static final Accessor ACCUMULABLES = Accessor.method(TaskInfo.class, "accumulables");

  final StageRdds rdds;
  final long executionId;

  /** The scheduler's record of the finished partitions of each of these stages. */
  final List<BitSet> finished = new ArrayList<>(1);

  /** The records that Spark counts for a task's input as a whole. */
  final RowCounter recordsRead = new RowCounter(this, false);

  long recordsWritten;
  long bytesWritten;
  boolean wroteEmptyFile;

  private final TaskTotals run;
  private final Map<Long, RowCounter> counters = new HashMap<>();
  private int partitions;

  StageTotals(TaskTotals run, StageRdds rdds, long executionId) {
    this.run = run;
    this.rdds = rdds;
    this.executionId = executionId;
  }

  /** A task that succeeds without any is one whose result Spark has discarded. */
  public static Iterator<?> updatesOf(TaskInfo task) {
    return ((scala.collection.Iterable<?>) ACCUMULABLES.get(task)).iterator();
  }

  public boolean isClosed() {
    return run.isClosed();
  }

  boolean ranWhole() {
    return partitions == rdds.partitionCount();
  }

  /** Takes the task that has just finished a partition of its stage. */
  public void add(int partition, SparkListenerTaskEnd success) {
    int writers = 0;
    for (int i = 0; i < finished.size() && writers < 2; i++) {
      writers += finished.get(i).get(partition) ? 1 : 0;
    }
    Iterator<?> updates = updatesOf(success.taskInfo());
    if (writers > 1 || !updates.hasNext()) {
      return;
    }
    partitions++;
    while (updates.hasNext()) {
      AccumulableInfo update = (AccumulableInfo) updates.next();
      if (TaskTotals.countsRows(Scala.orNull(update.name())) && update.update().isDefined()) {
        Object rows = update.update().get(); // text, in an event log
        counter(update.id())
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

  private RowCounter counter(Long metricId) {
    RowCounter counter = counters.get(metricId);
    if (counter == null) {
      counter = run.newCounter(this, metricId);
      counters.put(metricId, counter);
    }
    return counter;
  }
}
