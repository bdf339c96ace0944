package io.emberline.agent.internal.stages;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.facets.internal.stages.Boundary;
import io.emberline.facets.internal.stages.Finding;
import io.emberline.facets.internal.stages.StageReport;
import io.emberline.facets.internal.stages.StageRole;
import io.emberline.facets.internal.stages.StageSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** Follows the stages of one run, in bounded memory and from one thread, and reports on them. */
public final class StageRecorder {
  static final int MAX_STAGES = 500;
  private static final int MAX_FINDINGS = 50;

  private final Slots slots;
  private final JobGraph jobs = new JobGraph();
  private final Shuffles shuffles = new Shuffles();
  private final Map<Integer, Stage> stages = new LinkedHashMap<>();
  private final Set<Integer> subqueryStages = new HashSet<>();
  private @Nullable Stage lastWithTask;
  private @Nullable StageReport report;
  private int peakSlots;
  private int omittedStages;
  private int omittedShuffles;

  StageRecorder(Slots slots) {
    this.slots = slots;
    peakSlots = slots.capacity();
    slots.register(this);
  }

  public void jobStarted(SparkListenerJobStart event) {
    List<StageInfo> listed = StageInfos.of(event);
    jobs.add(event, listed);
    shuffles.trim(stages.values());
    RddShuffles.explain(event, listed, shuffles);
    for (StageInfo info : listed) {
      if (StageInfos.submissionTime(info) != StageInfos.NONE) {
        Stage underWay = slots.runningStage(info.stageId());
        if (underWay != null) {
          stages.putIfAbsent(underWay.id(), underWay);
        }
      }
    }
  }

  void stageSubmitted(SparkListenerStageSubmitted event) {
    Stage stage = stageThatRan(event.stageInfo());
    if (stage != null) {
      stage.submitted(event.stageInfo());
    }
  }

  void stageCompleted(SparkListenerStageCompleted event) {
    Stage stage = stageThatRan(event.stageInfo());
    if (stage != null) {
      stage.completed(event.stageInfo());
      return;
    }
    Stage earlier = stages.get(event.stageInfo().stageId());
    if (earlier != null && event.stageInfo().failureReason().isEmpty()) {
      earlier.hadNothingLeft();
    }
  }

  void taskEnded(SparkListenerTaskEnd event) {
    if (lastWithTask == null || lastWithTask.id() != event.stageId()) {
      lastWithTask = stages.get(event.stageId());
    }
    if (lastWithTask != null) {
      lastWithTask.taskEnded(event);
    }
  }

  /** Learns the causes of shuffles and the subqueries from a plan that has ended, well or not. */
  public void planExecuted(SparkPlan executedPlan) {
    if (stages.isEmpty()) {
      return;
    }
    PlanSurvey survey = PlanSurvey.of(executedPlan);
    survey.explain(shuffles);
    if (!survey.subqueryMetricIds().isEmpty()) {
      for (Stage stage : stages.values()) {
        if (stage.role() != StageRole.SAMPLE && stage.updatedAny(survey.subqueryMetricIds())) {
          subqueryStages.add(stage.id());
        }
      }
    }
  }

  /** Takes the start, the adaptive updates and the driver's metrics of the run's executions. */
  public void sqlEvent(SparkListenerEvent event) {}

  /** Ends the recording: what Spark says of the run later is ignored. */
  public void stop(long startMillis, long endMillis) {
    report = finish(endMillis);
  }

  /** Reports on a stopped run. Returns null if no stage ran. */
  public @Nullable StageReport report(RunFacts facts) {
    return report;
  }

  boolean lists(int stageId) {
    return jobs.lists(stageId);
  }

  @Nullable StageReport finish(long endTimeMillis) {
    slots.release(this);
    if (stages.isEmpty()) {
      return null;
    }
    Map<Integer, List<Integer>> writers = new HashMap<>();
    Set<Integer> written = new HashSet<>();
    for (Stage stage : stages.values()) {
      if (stage.writesShuffle()) {
        append(writers, stage.shuffleId(), stage.id());
      }
      if (stage.wroteShuffle()) {
        written.add(stage.shuffleId());
      }
    }
    Map<Integer, List<Long>> openLaunches = new HashMap<>();
    for (SparkListenerTaskStart task : slots.runningTasks()) {
      append(openLaunches, task.stageId(), task.taskInfo().launchTime());
    }
    List<StageSummary> summaries = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    for (Stage stage : stages.values()) {
      List<Long> launches = openLaunches.getOrDefault(stage.id(), List.of());
      StageSummary summary = summarize(stage, endTimeMillis, launches, writers);
      insertByStart(summaries, summary);
      findings.addAll(Findings.of(summary, stage.tasks(), inputs(stage)));
    }
    StageReport.Builder figures = StageReport.builder();
    if (slots.sawExecutor()) {
      figures.slots(peakSlots);
    }
    return figures
        .shuffleCount(written.size() + omittedShuffles)
        .criticalPath(CriticalPath.of(summaries))
        .stages(summaries)
        .omittedStages(omittedStages)
        .findings(ofLongestStages(findings))
        .build();
  }

  void slotsGrewTo(int capacity) {
    peakSlots = Math.max(peakSlots, capacity);
  }

  @Nullable Stage stage(int stageId) {
    return stages.get(stageId);
  }

  private @Nullable Stage stageThatRan(StageInfo info) {
    if (StageInfos.submissionTime(info) == StageInfos.NONE) {
      return null; // it had nothing left to compute
    }
    Stage stage = stages.get(info.stageId());
    if (stage == null) {
      if (stages.size() >= MAX_STAGES) {
        omitShortestStage();
      }
      stage = new Stage(info, jobs.place(info), slots);
      stages.put(stage.id(), stage);
    }
    return stage;
  }

  private void omitShortestStage() {
    Stage shortest = null;
    for (Stage stage : stages.values()) {
      if (!stage.isRunning() && (shortest == null || weight(stage) < weight(shortest))) {
        shortest = stage;
      }
    }
    if (shortest != null) {
      stages.remove(shortest.id());
      subqueryStages.remove(shortest.id());
      lastWithTask = null;
      omittedStages++;
      omittedShuffles += shortest.wroteShuffle() ? 1 : 0;
    }
  }

  private static long weight(Stage stage) {
    return stage.hasSucceeded() ? stage.millis() : Long.MAX_VALUE;
  }

  private StageSummary summarize(
      Stage stage, long now, List<Long> openLaunches, Map<Integer, List<Integer>> writers) {
    Set<Integer> parents = new TreeSet<>();
    for (Integer shuffleId : stage.shufflesRead()) {
      parents.addAll(writers.getOrDefault(shuffleId, List.of()));
    }
    StageSummary.Builder summary =
        stage
            .summarize(now, openLaunches, shuffles.destinations(stage.shuffleId()))
            .parents(List.copyOf(parents))
            .role(subqueryStages.contains(stage.id()) ? StageRole.SUBQUERY : stage.role());
    if (stage.writesShuffle()) {
      summary.boundary(shuffles.boundary(stage.shuffleId()));
    }
    return summary.build();
  }

  private List<Boundary> inputs(Stage stage) {
    List<Boundary> inputs = new ArrayList<>();
    for (int shuffleId : stage.shufflesRead()) {
      inputs.add(shuffles.boundary(shuffleId));
    }
    return inputs;
  }

  private List<Finding> ofLongestStages(List<Finding> findings) {
    if (findings.size() <= MAX_FINDINGS) {
      return findings;
    }
    findings.sort(
        Comparator.comparingLong(f -> -weight(Objects.requireNonNull(stage(f.stageId())))));
    return findings.subList(0, MAX_FINDINGS);
  }

  // Only a stage taken over from another run is ever out of order.
  private static void insertByStart(List<StageSummary> summaries, StageSummary summary) {
    int index = summaries.size();
    while (index > 0 && summaries.get(index - 1).startMillis() > summary.startMillis()) {
      index--;
    }
    summaries.add(index, summary);
  }

  private static <T> void append(Map<Integer, List<T>> lists, int key, T item) {
    List<T> list = lists.get(key);
    if (list == null) {
      list = new ArrayList<>();
      lists.put(key, list);
    }
    list.add(item);
  }
}
