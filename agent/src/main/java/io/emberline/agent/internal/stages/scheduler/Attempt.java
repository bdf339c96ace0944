package io.emberline.agent.internal.stages.scheduler;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.internal.stages.forecast.StageWork;
import io.emberline.agent.internal.stages.forecast.TaskProfile;
import org.apache.spark.scheduler.TaskInfo;

/** One attempt of a stage, while it is under way. */
final class Attempt {
  final int number;
  final long start;
  private final Slots slots;
  private final long mark;
  private final long idleAtStart;
  private final long busyAtStart;
  private final TaskProfile tasks = new TaskProfile();
  private long leadMillis = StageInfos.NONE;
  private long lastFinish;

  Attempt(int number, long start, Slots slots) {
    this.slots = slots;
    this.number = number;
    this.start = start;
    mark = slots.markAt(start);
    idleAtStart = slots.idleMillisAt(start);
    busyAtStart = slots.busyMillisAt(start);
    lastFinish = start;
  }

  /** Returns the task's place among the launches. */
  int launched(long time) {
    if (leadMillis == StageInfos.NONE) {
      leadMillis = Math.max(0, time - start - (slots.busyMillisAt(time) - busyAtStart));
      lastFinish = time;
    }
    return tasks.launch();
  }

  /** A speculative copy is left out: it used a spare slot, and its original runs until it wins. */
  void finished(TaskInfo task, int position) {
    if (!task.speculative()) {
      tasks.add(
          position == StageInfos.NONE ? tasks.launch() : position,
          Math.max(0, task.finishTime() - task.launchTime()));
      lastFinish = Math.max(lastFinish, task.finishTime());
    }
  }

  boolean missedNoEventUntil(long time) {
    return slots.markAt(time) == mark;
  }

  long idleSlotMillisUntil(long time) {
    return Math.max(0, slots.idleMillisAt(time) - idleAtStart);
  }

  /** A cancelled attempt ends when something else does, which says nothing of its own length. */
  StageWork.Builder asWork(long end, boolean hasSucceeded) {
    return StageWork.builder()
        .submitted(start)
        .ended(end)
        .leadMillis(Math.max(0, leadMillis))
        .tailMillis(hasSucceeded ? Math.max(0, end - lastFinish) : 0)
        .tasks(tasks);
  }
}
