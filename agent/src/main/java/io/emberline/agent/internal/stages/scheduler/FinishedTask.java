package io.emberline.agent.internal.stages.scheduler;

import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/** A successful task, with what may explain why it took long. */
public final class FinishedTask {
  public final int partition;
  public final String executor;
  public final long millis;
  public final long finish;

  /** From sources and from shuffles. */
  public final long rowsRead;

  public final long gcMillis;
  final long startUpMillis;
  final boolean isCold;

  FinishedTask(TaskInfo task, @Nullable TaskMetrics metrics, boolean isCold) {
    partition = partitionOf(task);
    executor = task.executorId();
    millis = Math.max(0, task.finishTime() - task.launchTime());
    finish = task.finishTime();
    rowsRead = rowsRead(metrics);
    gcMillis = metrics == null ? 0 : metrics.jvmGCTime();
    startUpMillis = metrics == null ? 0 : metrics.executorDeserializeTime();
    this.isCold = isCold;
  }

  /** A log from before Spark 3.3 has only the index, which a second attempt counts anew. */
  static int partitionOf(TaskInfo task) {
    return task.partitionId() < 0 ? task.index() : task.partitionId();
  }

  static long rowsRead(@Nullable TaskMetrics metrics) {
    return metrics == null
        ? 0
        : Math.max(
            0, metrics.inputMetrics().recordsRead() + metrics.shuffleReadMetrics().recordsRead());
  }
}
