package io.emberline.agent.internal.stages.scheduler;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.internal.stages.forecast.StageWork;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.spark.Resubmitted$;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.StageInfo;
import org.jspecify.annotations.Nullable;

/** Mirrors Spark's scheduler from its events. It holds only what is live now. */
public final class Scheduler {
  /** Only jobs whose end was never heard come near this. */
  private static final int MAX_OPEN_JOBS = 10_000;

  private static final int REMEMBERED_SHUFFLES = 256;

  private final Slots slots;
  private final NavigableMap<Integer, OpenJob> jobs = new TreeMap<>();
  private final Map<Integer, Stage> stages = new HashMap<>();
  private final NavigableMap<Integer, Integer> writerByRdd = new TreeMap<>();

  private boolean hasReadRows;

  public Scheduler(int cpusPerTask) {
    slots = new Slots(cpusPerTask);
  }

  public Slots slots() {
    return slots;
  }

  /** Whether any task has read rows, which one that lists files or infers a schema does not. */
  public boolean hasReadRows() {
    return hasReadRows;
  }

  public boolean hasRunningStage() {
    return stages.values().stream().anyMatch(Stage::isRunning);
  }

  public void executorAdded(SparkListenerExecutorAdded event) {
    slots.executorAdded(event);
  }

  public void executorRemoved(SparkListenerExecutorRemoved event) {
    slots.executorRemoved(event);
  }

  public void eventsLost(long now) {
    slots.lostTrack(now);
  }

  public void jobStarted(SparkListenerJobStart event) {
    jobs.put(event.jobId(), new OpenJob(event));
    if (jobs.size() > MAX_OPEN_JOBS) {
      jobEnded(jobs.firstKey());
    }
  }

  /** Tells a watcher of a job's stages from now on, also of those that are under way. */
  public void watch(SparkListenerJobStart event, StageWatcher watcher) {
    OpenJob job = jobs.get(event.jobId());
    if (job != null) {
      job.watcher = watcher;
      for (Integer stageId : job.stages.keySet()) {
        Stage stage = stages.get(stageId);
        if (stage != null && stage.isRunning()) {
          stage.watch(watcher, event.time());
        }
      }
    }
  }

  public void jobEnded(int jobId) {
    OpenJob job = jobs.remove(jobId);
    if (job != null) {
      for (Integer stageId : job.stages.keySet()) {
        Stage stage = stages.get(stageId);
        if (stage != null && !stage.isRunning() && firstJobOf(stageId) == null) {
          stages.remove(stageId);
        }
      }
    }
  }

  public void stageSubmitted(StageInfo info) {
    if (StageInfos.submissionTime(info) != StageInfos.NONE) { // else it has nothing to compute
      stageOf(info).submitted(info);
    }
  }

  /** Returns the attempt that has ended, or null if none has. */
  public @Nullable StageWork stageCompleted(StageInfo info) {
    Stage known = stages.get(info.stageId());
    if (StageInfos.submissionTime(info) == StageInfos.NONE) {
      if (known != null && info.failureReason().isEmpty()) {
        known.hadNothingLeft();
      }
      return null;
    }
    Stage stage = known == null ? stageOf(info) : known;
    if (known == null) {
      stage.beganUnseen();
    }
    StageWork work = stage.completed(info);
    if (stage.wroteShuffle()) {
      writerByRdd.putIfAbsent(stage.lastRddId(), stage.id());
      if (writerByRdd.size() > REMEMBERED_SHUFFLES) {
        writerByRdd.pollFirstEntry();
      }
    }
    if (firstJobOf(stage.id()) == null) {
      stages.remove(stage.id());
    }
    return work;
  }

  public void taskStarted(SparkListenerTaskStart event) {
    Stage stage = stages.get(event.stageId());
    RunningTask task = slots.taskStarted(event.taskInfo(), stage);
    if (stage != null) {
      stage.taskStarted(task, event.stageAttemptId());
    }
  }

  /** Returns false if no task ended: the event says that the output of an earlier one is lost. */
  public boolean taskEnded(SparkListenerTaskEnd event) {
    boolean hasEnded = !(event.reason() instanceof Resubmitted$);
    RunningTask task = hasEnded ? slots.taskEnded(event.taskInfo()) : null;
    if (task != null && task.executor != null && FinishedTask.rowsRead(event.taskMetrics()) > 0) {
      task.executor.readRows();
      hasReadRows = true;
    }
    Stage stage = task != null ? task.stage : stages.get(event.stageId());
    if (stage != null && hasEnded) {
      stage.taskEnded(event, task);
    } else if (stage != null) {
      stage.tasks().setbacks().add(Resubmitted$.MODULE$, event.taskInfo());
    }
    return hasEnded;
  }

  private Stage stageOf(StageInfo info) {
    Stage stage = stages.get(info.stageId());
    if (stage == null) {
      stage = new Stage(info, firstJobOf(info.stageId()), slots);
      stage.mayRepeat(writerByRdd.getOrDefault(stage.lastRddId(), StageInfos.NONE));
      stages.put(stage.id(), stage);
    }
    for (OpenJob job : jobs.values()) {
      if (job.watcher != null && job.stages.containsKey(stage.id())) {
        stage.watch(job.watcher, StageInfos.submissionTime(info));
      }
    }
    return stage;
  }

  private @Nullable OpenJob firstJobOf(int stageId) {
    for (OpenJob job : jobs.values()) {
      if (job.stages.containsKey(stageId)) {
        return job;
      }
    }
    return null;
  }
}
