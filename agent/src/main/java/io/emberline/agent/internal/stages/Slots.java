package io.emberline.agent.internal.stages;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.Resubmitted$;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/**
 * An application's task slots: how many there are, and for how long they have stood idle. It holds
 * only what is live now, and belongs to one thread.
 */
final class Slots {
  private static final long NO_DOUBT = Long.MIN_VALUE;

  private final int cpusPerTask;
  private final Map<String, Integer> slotsByExecutor = new HashMap<>();
  private final Map<Long, SparkListenerTaskStart> runningTasks = new HashMap<>();
  private final Set<StageRecorder> recorders = new HashSet<>();
  private int capacity;
  private boolean sawExecutor;
  private long clock;
  private long idleMillis;
  private long gaps;
  private long doubtUntil = NO_DOUBT;

  Slots(int cpusPerTask) {
    this.cpusPerTask = Math.max(1, cpusPerTask);
  }

  void executorAdded(SparkListenerExecutorAdded event) {
    advance(event.time());
    sawExecutor = true;
    int added = event.executorInfo().totalCores() / cpusPerTask;
    Integer before = slotsByExecutor.put(event.executorId(), added);
    capacity += added - (before == null ? 0 : before);
    for (StageRecorder recorder : recorders) {
      recorder.slotsGrewTo(capacity);
    }
  }

  void executorRemoved(SparkListenerExecutorRemoved event) {
    advance(event.time());
    Integer removed = slotsByExecutor.remove(event.executorId());
    capacity -= removed == null ? 0 : removed;
  }

  void taskStarted(SparkListenerTaskStart event) {
    TaskInfo task = event.taskInfo();
    advance(task.launchTime());
    runningTasks.put(task.taskId(), event);
  }

  void taskEnded(SparkListenerTaskEnd event) {
    if (event.reason() instanceof Resubmitted$) {
      return; // a second end for a task that succeeded earlier and whose output is now lost
    }
    TaskInfo task = event.taskInfo();
    advance(task.finishTime());
    if (runningTasks.remove(task.taskId()) == null) {
      gaps++; // its slot was taken for idle
    }
  }

  /** Notes that Spark has dropped events, so that some tasks may never be seen to end. */
  void lostTrack(long now) {
    // The hole may lie behind events that are still queued, but not after the present moment.
    doubtUntil = Math.max(clock, now);
    gaps++;
  }

  boolean sawExecutor() {
    return sawExecutor;
  }

  int capacity() {
    return capacity;
  }

  /** Returns the idle slot time from the application's start up to a moment. */
  long idleMillisAt(long time) {
    return idleMillis + Math.max(0, time - clock) * Math.max(0, capacity - runningTasks.size());
  }

  /** Returns a mark that stays the same for as long as every task is accounted for. */
  long markAt(long time) {
    settleDoubt(time);
    return doubtUntil == NO_DOUBT ? gaps : ++gaps;
  }

  Collection<SparkListenerTaskStart> runningTasks() {
    return runningTasks.values();
  }

  /** Returns a stage that is running for some open run, for another run to share. */
  @Nullable Stage runningStage(int stageId) {
    for (StageRecorder recorder : recorders) {
      Stage stage = recorder.stage(stageId);
      if (stage != null && stage.isRunning()) {
        return stage;
      }
    }
    return null;
  }

  Stream<StageRecorder> listing(int stageId) {
    return recorders.stream().filter(recorder -> recorder.lists(stageId));
  }

  void register(StageRecorder recorder) {
    recorders.add(recorder);
  }

  void release(StageRecorder recorder) {
    recorders.remove(recorder);
  }

  // Spark stamps and posts task events under one lock, so they arrive in the order of their times.
  private void advance(long time) {
    settleDoubt(time);
    if (time > clock) {
      idleMillis = idleMillisAt(time);
      clock = time;
    }
  }

  private void settleDoubt(long time) {
    if (doubtUntil != NO_DOUBT && time > doubtUntil) {
      doubtUntil = NO_DOUBT;
      // A TaskInfo is the scheduler's own object, so it knows of an end whose event was dropped.
      runningTasks.values().removeIf(start -> start.taskInfo().finished());
      gaps++;
    }
  }
}
