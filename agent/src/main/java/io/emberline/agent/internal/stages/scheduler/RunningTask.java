package io.emberline.agent.internal.stages.scheduler;

import io.emberline.agent.internal.spark.StageInfos;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/** A task that holds a slot. */
final class RunningTask {
  final TaskInfo info;
  final @Nullable Stage stage;
  final @Nullable ExecutorSlots executor;

  /** Whether it had to wait for a new executor or Python worker. */
  final boolean isCold;

  /** Its place among the launches of its stage's attempt. */
  int position = StageInfos.NONE;

  RunningTask(TaskInfo info, @Nullable Stage stage, @Nullable ExecutorSlots executor) {
    this.info = info;
    this.stage = stage;
    this.executor = executor;
    isCold = executor != null && executor.launch(info.launchTime(), runsPython());
  }

  void release(long time) {
    if (executor != null) {
      executor.finish(time, runsPython());
    }
    if (stage != null) {
      stage.slotReleased(time);
    }
  }

  private boolean runsPython() {
    return stage != null && stage.shape().runsPython();
  }
}
