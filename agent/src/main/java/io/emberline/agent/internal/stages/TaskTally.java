package io.emberline.agent.internal.stages;

import io.emberline.facets.internal.stages.SlowTask;
import io.emberline.facets.internal.stages.TaskSummary;
import io.emberline.facets.internal.stages.TaskTimes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.Resubmitted$;
import org.apache.spark.Success$;
import org.apache.spark.TaskCommitDenied;
import org.apache.spark.TaskEndReason;
import org.apache.spark.TaskKilled;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/** Sums up a stage's task ends, each in constant time. */
final class TaskTally {
  private static final int MAX_SLOWEST = 5;
  private static final long NEVER = Long.MIN_VALUE;

  private final Distribution millis = new Distribution();
  private final Distribution rows = new Distribution();
  private final MetricTotals metrics = new MetricTotals();
  private final List<SlowTask> slowest = new ArrayList<>();
  private final Timeline timeline;
  private @Nullable BitSet donePartitions = new BitSet(); // null once all are done
  private int partitions;
  private long succeeded;
  private long failed;
  private long killed;
  private long lostOutputs;
  private long failedMillis;
  private boolean retried;
  private long lastFinish = NEVER;
  private long finishBeforeLast = NEVER;

  TaskTally(long startTime) {
    timeline = new Timeline(startTime);
  }

  /** Adds a task; {@code awaited} is false for one that outlived its stage's success. */
  void add(SparkListenerTaskEnd event, boolean awaited) {
    TaskEndReason reason = event.reason();
    if (reason instanceof Resubmitted$) {
      lostOutputs++; // no task ended: one that succeeded earlier has to run again
      return;
    }
    TaskInfo task = event.taskInfo();
    TaskMetrics taskMetrics = event.taskMetrics();
    long duration = Math.max(0, task.finishTime() - task.launchTime());
    timeline.add(task.launchTime(), task.launchTime() + duration);
    retried |= task.attemptNumber() > 0 && !task.speculative();
    if (taskMetrics != null) {
      metrics.addCosts(taskMetrics);
    }
    if (reason instanceof Success$) {
      addSuccess(task, taskMetrics, duration, awaited);
    } else if (reason instanceof TaskKilled || reason instanceof TaskCommitDenied) {
      killed++;
    } else {
      failed++;
      failedMillis += duration;
    }
  }

  /** Notes that every partition is done, so that any further success is a repeat. */
  void forgetPartitions() {
    donePartitions = null;
  }

  /** Returns how many different partitions have succeeded. */
  int partitions() {
    return partitions;
  }

  long lastFinish() {
    return lastFinish;
  }

  long medianRows() {
    return rows.percentile(50);
  }

  long lostOutputs() {
    return lostOutputs;
  }

  long failedMillis() {
    return failedMillis;
  }

  /** Whether any task was a second try, speculation aside. */
  boolean retried() {
    return retried;
  }

  TaskSummary.Builder summarize(
      boolean writesShuffle, long attemptStart, long endTime, List<Long> openLaunches) {
    TaskSummary.Builder summary =
        TaskSummary.builder()
            .succeeded(succeeded)
            .failed(failed)
            .killed(killed)
            .slowest(List.copyOf(slowest))
            .busySlots(timeline.slices(endTime, openLaunches));
    metrics.describe(summary, writesShuffle && succeeded > 0);
    if (succeeded > 0) {
      long median = millis.percentile(50);
      long p95 = millis.percentile(95);
      summary.times(TaskTimes.of(millis.min(), median, p95, millis.max(), millis.total()));
      summary.barrierWaitMillis(barrierWait(attemptStart));
    }
    return summary;
  }

  private long barrierWait(long attemptStart) {
    if (finishBeforeLast == NEVER) {
      return 0;
    }
    // Nothing waited for a task in the pause before its attempt began.
    boolean spansAttempts = finishBeforeLast < attemptStart && attemptStart <= lastFinish;
    return lastFinish - (spansAttempts ? attemptStart : finishBeforeLast);
  }

  private void addSuccess(
      TaskInfo task, @Nullable TaskMetrics taskMetrics, long duration, boolean awaited) {
    int partition = task.partitionId() < 0 ? task.index() : task.partitionId();
    long rowsRead =
        taskMetrics == null
            ? 0
            : taskMetrics.inputMetrics().recordsRead()
                + taskMetrics.shuffleReadMetrics().recordsRead();
    succeeded++;
    millis.add(duration);
    rows.add(Math.max(0, rowsRead));
    if (donePartitions != null && !donePartitions.get(partition)) {
      donePartitions.set(partition);
      partitions++;
      if (taskMetrics != null) {
        metrics.addVolumes(taskMetrics);
      }
    }
    if (awaited) {
      finishBeforeLast = Math.max(finishBeforeLast, Math.min(lastFinish, task.finishTime()));
      lastFinish = Math.max(lastFinish, task.finishTime());
    }
    int rank = slowest.size();
    while (rank > 0 && slowest.get(rank - 1).millis() < duration) {
      rank--;
    }
    if (rank < MAX_SLOWEST) {
      slowest.add(rank, SlowTask.of(partition, task.executorId(), duration, rowsRead));
      if (slowest.size() > MAX_SLOWEST) {
        slowest.remove(MAX_SLOWEST);
      }
    }
  }
}
