package io.emberline.agent.internal.stages.scheduler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/** An application's task slots: how many there are, and for how long they were held and idle. */
public final class Slots {
  private static final long NO_DOUBT = Long.MIN_VALUE;

  private final int cpusPerTask;
  private final Map<String, ExecutorSlots> executors = new HashMap<>();
  private final Map<Long, RunningTask> runningTasks = new HashMap<>();
  private final Occupancy occupancy = new Occupancy();
  private int capacity;
  private int cores;
  private int peakCapacity;
  private int peakExecutors;
  private long resizes;
  private long launches;
  private long clock;
  private long idleMillis;
  private long slotMillis;
  private long coreMillis;
  private long gaps;
  private long doubtUntil = NO_DOUBT;

  Slots(int cpusPerTask) {
    this.cpusPerTask = Math.max(1, cpusPerTask);
  }

  public boolean sawExecutor() {
    return peakExecutors > 0;
  }

  public int capacity() {
    return capacity;
  }

  public int peakCapacity() {
    return peakCapacity;
  }

  public int peakExecutors() {
    return peakExecutors;
  }

  /** Returns how often an executor has come or gone. */
  public long resizes() {
    return resizes;
  }

  /** Returns how many tasks have been launched. */
  public long launches() {
    return launches;
  }

  public int running() {
    return runningTasks.size();
  }

  public long slotMillisAt(long time) {
    return slotMillis + Math.max(0, time - clock) * capacity;
  }

  public long coreMillisAt(long time) {
    return coreMillis + Math.max(0, time - clock) * cores;
  }

  /** Returns for how long any task has run, up to a moment. */
  public long busyMillisAt(long time) {
    return occupancy.busyMillisAt(time);
  }

  /** Returns a mark that stays the same for as long as every task is accounted for. */
  public long markAt(long time) {
    settleDoubt(time);
    return doubtUntil == NO_DOUBT ? gaps : ++gaps;
  }

  /** Returns the idle slot time from the application's start up to a moment. */
  long idleMillisAt(long time) {
    return idleMillis + Math.max(0, time - clock) * Math.max(0, capacity - runningTasks.size());
  }

  void executorAdded(SparkListenerExecutorAdded event) {
    advance(event.time());
    int added = event.executorInfo().totalCores();
    ExecutorSlots executor = new ExecutorSlots(added, added / cpusPerTask);
    resize(executors.put(event.executorId(), executor), -1);
    resize(executor, 1);
    peakCapacity = Math.max(peakCapacity, capacity);
    peakExecutors = Math.max(peakExecutors, executors.size());
  }

  /** Its tasks hold no slot from now on, though their ends come later or never. */
  void executorRemoved(SparkListenerExecutorRemoved event) {
    advance(event.time());
    resize(executors.remove(event.executorId()), -1);
    releaseAll(task -> task.info.executorId().equals(event.executorId()), event.time());
  }

  RunningTask taskStarted(TaskInfo info, @Nullable Stage stage) {
    advance(info.launchTime());
    RunningTask task = new RunningTask(info, stage, executors.get(info.executorId()));
    runningTasks.put(info.taskId(), task);
    occupancy.change(info.launchTime(), 1);
    launches++;
    return task;
  }

  /** Returns null for a task that held no slot, as far as is known. */
  @Nullable RunningTask taskEnded(TaskInfo info) {
    advance(info.finishTime());
    RunningTask task = runningTasks.remove(info.taskId());
    if (task != null) {
      release(task, info.finishTime());
    } else if (executors.containsKey(info.executorId())) {
      gaps++; // its slot was taken for idle
    }
    return task;
  }

  /** Notes that Spark has dropped events, so that some tasks may never be seen to end. */
  void lostTrack(long now) {
    // The hole may lie behind events that are still queued, but not after the present moment.
    doubtUntil = Math.max(clock, now);
    gaps++;
  }

  /** Returns when the tasks of a stage that still run were launched. */
  List<Long> openLaunches(int stageId) {
    List<Long> times = new ArrayList<>();
    for (RunningTask task : runningTasks.values()) {
      if (task.stage != null && task.stage.id() == stageId) {
        times.add(task.info.launchTime());
      }
    }
    return times;
  }

  private void resize(@Nullable ExecutorSlots executor, int sign) {
    if (executor != null) {
      capacity += sign * executor.slots;
      cores += sign * executor.cores;
      resizes++;
    }
  }

  private void release(RunningTask task, long time) {
    occupancy.change(time, -1);
    task.release(time);
  }

  private void releaseAll(Predicate<RunningTask> hasEnded, long time) {
    for (RunningTask task : List.copyOf(runningTasks.values())) {
      if (hasEnded.test(task)) {
        runningTasks.remove(task.info.taskId());
        release(task, time);
      }
    }
  }

  // Spark stamps and posts task events under one lock, so they arrive in the order of their times.
  private void advance(long time) {
    settleDoubt(time);
    if (time > clock) {
      idleMillis = idleMillisAt(time);
      slotMillis = slotMillisAt(time);
      coreMillis = coreMillisAt(time);
      clock = time;
    }
  }

  private void settleDoubt(long time) {
    if (doubtUntil != NO_DOUBT && time > doubtUntil) {
      doubtUntil = NO_DOUBT;
      // Only a live queue drops events. There a TaskInfo is the scheduler's own, and knows its end.
      releaseAll(task -> task.info.finished(), time);
      gaps++;
    }
  }
}
