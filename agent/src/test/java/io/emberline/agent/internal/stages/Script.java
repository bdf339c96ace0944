package io.emberline.agent.internal.stages;

import io.emberline.facets.internal.stages.StageReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.Resubmitted$;
import org.apache.spark.Success$;
import org.apache.spark.TaskEndReason;
import org.apache.spark.TaskState;
import org.apache.spark.executor.ExecutorMetrics;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.scheduler.TaskLocality;
import org.apache.spark.scheduler.cluster.ExecutorInfo;
import org.apache.spark.storage.RDDInfo;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/** Spark's scheduler events for a made-up application, played in the order of their times. */
final class Script {
  static final long MINUTE = 60_000;

  /** Script times count from here. It lies ahead, so that a loss noted now has passed by then. */
  static final long ORIGIN = Instant.parse("2100-01-01T00:00:00Z").toEpochMilli();

  final Slots slots;
  private final TreeMap<Long, List<Runnable>> events = new TreeMap<>();
  private long nextTaskId;

  Script(int cpusPerTask) {
    slots = new Slots(cpusPerTask);
  }

  static Script onSlots(int count) {
    Script script = new Script(1);
    script.addExecutor(0, "1", count).play();
    return script;
  }

  Script addExecutor(long time, String id, int cores) {
    ExecutorInfo info =
        new ExecutorInfo("host", cores, scala.collection.immutable.Map$.MODULE$.empty());
    return at(
        time, () -> slots.executorAdded(new SparkListenerExecutorAdded(ORIGIN + time, id, info)));
  }

  Script removeExecutor(long time, String id) {
    return at(
        time, () -> slots.executorRemoved(new SparkListenerExecutorRemoved(ORIGIN + time, id, "")));
  }

  Script at(long time, Runnable event) {
    events.computeIfAbsent(time, t -> new ArrayList<>()).add(event);
    return this;
  }

  void play() {
    events.values().forEach(moment -> moment.forEach(Runnable::run));
    events.clear();
  }

  StageRecorder run() {
    return new StageRecorder(slots);
  }

  StageReport finish(StageRecorder run, long time) {
    play();
    return Objects.requireNonNull(run.finish(ORIGIN + time));
  }

  ScriptedStage resultStage(int id, int tasks, Integer... parents) {
    return new ScriptedStage(id, tasks, Option.empty(), List.of(parents));
  }

  ScriptedStage shuffleStage(int id, int shuffleId, int tasks, Integer... parents) {
    return new ScriptedStage(id, tasks, Option.apply(shuffleId), List.of(parents));
  }

  void job(long time, int jobId, StageRecorder run, ScriptedStage... stages) {
    job(time, jobId, run, new Properties(), stages);
  }

  void job(
      long time, int jobId, StageRecorder run, Properties properties, ScriptedStage... stages) {
    at(
        time,
        () -> {
          List<StageInfo> infos = new ArrayList<>();
          for (ScriptedStage stage : stages) {
            stage.runs.add(run);
            infos.add(stage.latest);
          }
          run.jobStarted(new SparkListenerJobStart(jobId, ORIGIN + time, seq(infos), properties));
        });
  }

  static TaskMetrics reading(long rows) {
    TaskMetrics metrics = new TaskMetrics();
    metrics.inputMetrics().incRecordsRead(rows);
    return metrics;
  }

  static <T> Seq<T> seq(List<T> items) {
    return JavaConverters.asScalaBuffer(items).toSeq();
  }

  /** A stage whose events go to the slots and to every run that lists it. */
  final class ScriptedStage {
    private final Set<StageRecorder> runs = new LinkedHashSet<>();
    private final int id;
    private final Option<Object> shuffleId;
    private final List<Object> parents;
    private final Map<Integer, Integer> tries = new HashMap<>();
    private final int tasks;
    private int nextAttempt;
    private StageInfo latest;

    private ScriptedStage(int id, int tasks, Option<Object> shuffleId, List<Integer> parents) {
      this.id = id;
      this.tasks = tasks;
      this.shuffleId = shuffleId;
      this.parents = new ArrayList<>(parents);
      latest = info(0, tasks);
    }

    ScriptedStage submit(long time) {
      return submit(time, tasks);
    }

    ScriptedStage submit(long time, int missingTasks) {
      at(
          time,
          () -> {
            latest = info(nextAttempt++, missingTasks);
            if (missingTasks > 0) {
              latest.submissionTime_$eq(Option.apply(ORIGIN + time));
            }
            runs.forEach(run -> run.stageSubmitted(new SparkListenerStageSubmitted(latest, null)));
          });
      return this;
    }

    ScriptedStage succeed(long time) {
      return complete(time, Option.empty());
    }

    ScriptedStage fail(long time) {
      return complete(time, Option.apply("it broke"));
    }

    /** A whole attempt with a single task. */
    ScriptedStage runs(long start, long end) {
      return submit(start).task(0, start, end).succeed(end);
    }

    ScriptedStage task(int partition, long launch, long finish) {
      return task(partition, launch, finish, Success$.MODULE$, reading(10));
    }

    ScriptedStage task(int partition, long launch, long finish, long rows) {
      return task(partition, launch, finish, Success$.MODULE$, reading(rows));
    }

    ScriptedStage task(
        int partition,
        long launch,
        long finish,
        TaskEndReason reason,
        @Nullable TaskMetrics metrics) {
      return end(launch(partition, launch, false), finish, reason, metrics);
    }

    TaskInfo launch(int partition, long time, boolean speculative) {
      int attempt = tries.merge(partition, 1, Integer::sum) - 1;
      TaskInfo task =
          new TaskInfo(
              nextTaskId++,
              partition,
              attempt,
              partition,
              ORIGIN + time,
              "1",
              "host",
              TaskLocality.ANY(),
              speculative);
      at(
          time,
          () -> slots.taskStarted(new SparkListenerTaskStart(id, latest.attemptNumber(), task)));
      return task;
    }

    ScriptedStage end(
        TaskInfo task, long time, TaskEndReason reason, @Nullable TaskMetrics metrics) {
      at(
          time,
          () -> {
            if (!(reason instanceof Resubmitted$)) {
              task.markFinished(TaskState.FINISHED(), ORIGIN + time);
            }
            SparkListenerTaskEnd event =
                new SparkListenerTaskEnd(
                    id,
                    latest.attemptNumber(),
                    "Task",
                    reason,
                    task,
                    new ExecutorMetrics(),
                    metrics);
            slots.taskEnded(event);
            runs.forEach(run -> run.taskEnded(event));
          });
      return this;
    }

    private ScriptedStage complete(long time, Option<String> failure) {
      at(
          time,
          () -> {
            latest.completionTime_$eq(Option.apply(ORIGIN + time));
            latest.failureReason_$eq(failure);
            runs.forEach(run -> run.stageCompleted(new SparkListenerStageCompleted(latest)));
          });
      return this;
    }

    private StageInfo info(int attempt, int taskCount) {
      String name = parents.isEmpty() ? "SourceRDD" : "ShuffledRDD";
      RDDInfo onlyRdd =
          new RDDInfo(
              id, name, tasks, StorageLevel.NONE(), false, seq(parents), "", Option.empty(), null);
      return new StageInfo(
          id,
          attempt,
          "stage",
          taskCount,
          seq(List.of(onlyRdd)),
          seq(parents),
          "",
          null,
          seq(List.of()),
          shuffleId,
          0,
          false,
          0);
    }
  }
}
