package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.bus.Observation;
import io.emberline.agent.internal.bus.SubmittedJob;
import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.internal.stages.Cluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.SparkListenerUnpersistRDD;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/** Takes the scheduler's events to the work of the actions that they belong to. */
final class Scheduling {
  final Cluster cluster;
  private final Map<Integer, List<Work>> byStage = new HashMap<>();
  private final Set<Work> open = new HashSet<>();
  private final Set<Integer> cachedRdds = new HashSet<>();

  Scheduling(SparkConf conf, long startTime) {
    cluster = new Cluster(conf, startTime);
  }

  Work begin() {
    Work work = new Work(cluster);
    open.add(work);
    return work;
  }

  /** Forgets the work: what Spark says of it later is ignored. */
  void finish(Work work, long start, long end, Problems problems) {
    open.remove(work);
    for (Integer stageId : work.stageIds) {
      List<Work> sharing = byStage.get(stageId);
      if (sharing != null && sharing.remove(work) && sharing.isEmpty()) {
        byStage.remove(stageId);
      }
    }
    problems.run("sum up the stages", () -> work.stages.stop(start, end));
  }

  void eventsLost() {
    cluster.eventsLost(System.currentTimeMillis());
    for (Work work : open) {
      work.hasLostEvents = true;
    }
  }

  /**
   * @param work null for a job that belongs to no action
   */
  void jobStarted(@Nullable Work work, Observation observation, long executionId) {
    SparkListenerJobStart job = (SparkListenerJobStart) observation.event();
    List<StageInfo> stages = StageInfos.of(job);
    noteCaches(work, stages);
    if (work == null) {
      return;
    }
    work.firstJob = work.firstJob == null ? job : work.firstJob;
    SubmittedJob submitted = observation.note(SubmittedJob.class);
    if (submitted != null) {
      work.jobRdds.add(submitted.rdd());
    }
    for (StageInfo stage : stages) {
      List<Work> sharing = byStage.computeIfAbsent(stage.stageId(), id -> new ArrayList<>(1));
      if (!sharing.contains(work)) {
        sharing.add(work);
        work.stageIds.add(stage.stageId());
        work.totals.stageListed(stage, executionId);
      }
    }
    work.stages.jobStarted(job);
  }

  private void noteCaches(@Nullable Work work, List<StageInfo> stages) {
    List<Integer> persisted = new ArrayList<>(0);
    for (StageInfo stage : stages) {
      for (RDDInfo rdd : StageInfos.rdds(stage)) {
        if (rdd.storageLevel().isValid()) {
          persisted.add(rdd.id());
          if (work != null && cachedRdds.contains(rdd.id())) {
            work.totals.mayBeCached(rdd.id());
          }
        }
      }
    }
    cachedRdds.addAll(persisted);
  }

  /** Returns whether the event was one of the scheduler's that need no more than routing. */
  boolean route(SparkListenerEvent event) {
    cluster.accept(event);
    if (event instanceof SparkListenerTaskEnd) {
      taskEnded((SparkListenerTaskEnd) event);
    } else if (event instanceof SparkListenerUnpersistRDD) {
      cachedRdds.remove(((SparkListenerUnpersistRDD) event).rddId());
    } else {
      return event instanceof SparkListenerTaskStart;
    }
    return true;
  }

  private void taskEnded(SparkListenerTaskEnd task) {
    List<Work> sharing = sharing(task.stageId());
    if (!sharing.isEmpty()) { // all wait for a shared stage, but its rows were read once
      sharing.get(0).totals.taskEnded(task);
    }
  }

  private List<Work> sharing(int stageId) {
    return byStage.getOrDefault(stageId, List.of());
  }
}
