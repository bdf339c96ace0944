package io.emberline.agent.internal.stages;

import io.emberline.facets.internal.stages.Usage;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.jspecify.annotations.Nullable;

/** Follows all that an application's scheduler does, and passes each run its part. */
public final class Cluster {
  private final Slots slots;
  private final long startMillis;

  public Cluster(SparkConf conf, long startMillis) {
    this.startMillis = startMillis;
    slots = new Slots((int) Math.ceil(conf.getDouble("spark.task.cpus", 1)));
  }

  /** Takes every event about executors, jobs, stages and tasks, and ignores any other. */
  public void accept(SparkListenerEvent event) {
    if (event instanceof SparkListenerTaskStart) {
      slots.taskStarted((SparkListenerTaskStart) event);
    } else if (event instanceof SparkListenerTaskEnd) {
      SparkListenerTaskEnd task = (SparkListenerTaskEnd) event;
      slots.taskEnded(task);
      slots.listing(task.stageId()).forEach(run -> run.taskEnded(task));
    } else if (event instanceof SparkListenerStageSubmitted) {
      SparkListenerStageSubmitted stage = (SparkListenerStageSubmitted) event;
      slots.listing(stage.stageInfo().stageId()).forEach(run -> run.stageSubmitted(stage));
    } else if (event instanceof SparkListenerStageCompleted) {
      SparkListenerStageCompleted stage = (SparkListenerStageCompleted) event;
      slots.listing(stage.stageInfo().stageId()).forEach(run -> run.stageCompleted(stage));
    } else if (event instanceof SparkListenerExecutorAdded) {
      slots.executorAdded((SparkListenerExecutorAdded) event);
    } else if (event instanceof SparkListenerExecutorRemoved) {
      slots.executorRemoved((SparkListenerExecutorRemoved) event);
    }
  }

  /** Notes that Spark has dropped events, none of them later than this moment. */
  public void eventsLost(long nowMillis) {
    slots.lostTrack(nowMillis);
  }

  /** Begins to record a run. The recorder must be stopped. */
  public StageRecorder newRecorder() {
    return new StageRecorder(slots);
  }

  /** Returns what the application has held up to a moment, or null if that is unknown. */
  public @Nullable Usage usage(long nowMillis) {
    return slots.sawExecutor() && nowMillis >= startMillis
        ? Usage.builder().slots(slots.capacity()).build()
        : null;
  }
}
