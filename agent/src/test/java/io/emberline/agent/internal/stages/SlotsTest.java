package io.emberline.agent.internal.stages;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.agent.internal.stages.Script.ScriptedStage;
import io.emberline.facets.internal.stages.StageReport;
import io.emberline.facets.internal.stages.StageSummary;
import io.emberline.facets.internal.stages.Usage;
import java.util.List;
import org.apache.spark.Success$;
import org.apache.spark.UnknownReason$;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.TaskInfo;
import org.junit.jupiter.api.Test;

class SlotsTest {
  @Test
  void sixPartitionsLeaveTwoOfFourSlotsIdleForTheSecondWave() {
    Script script = Script.onSlots(4);
    StageRecorder run = script.run();
    ScriptedStage stage = script.resultStage(0, 6);
    script.job(0, 0, run, stage);
    stage.submit(0);
    for (int partition = 0; partition < 6; partition++) {
      stage.task(partition, partition / 4 * 2_000, partition / 4 * 2_000 + 2_000);
    }
    stage.succeed(4_000);

    StageReport report = script.finish(run, 4_000);

    assertThat(report.slots()).hasValue(4);
    assertThat(report.stages().get(0).idleSlotMillis()).hasValue(2 * 2_000);
    List<Double> busy = report.stages().get(0).tasks().orElseThrow().busySlots();
    assertThat(busy.subList(0, 20)).containsOnly(4.0);
    assertThat(busy.subList(20, 40)).containsOnly(2.0);
  }

  @Test
  void slotsFollowExecutorsAndCpusPerTask() {
    Script script = new Script(2);
    StageRecorder run = script.run();
    script.addExecutor(0, "1", 5).addExecutor(100, "2", 7).removeExecutor(300, "2", "idle");
    ScriptedStage stage = script.resultStage(0, 1);
    script.job(0, 0, run, stage);
    stage.runs(0, 1_000);

    StageReport report = script.finish(run, 1_000);

    assertThat(report.slots()).hasValue(2 + 3);
    assertThat(report.stages().get(0).idleSlotMillis()).hasValue(1_000 + 3 * 200);
  }

  @Test
  void slotThatAnotherJobUsesIsNotIdle() {
    Script script = Script.onSlots(2);
    StageRecorder run = script.run();
    ScriptedStage stage = script.resultStage(0, 1);
    script.job(0, 0, run, stage);
    stage.runs(0, 1_000);
    script.resultStage(1, 1).runs(250, 5_000);

    StageSummary summary = script.finish(run, 1_000).stages().get(0);

    assertThat(summary.idleSlotMillis()).hasValue(250);
    assertThat(summary.tasks().orElseThrow().busySlots()).containsOnly(1.0);
  }

  @Test
  void unknownSlotsAreLeftOut() {
    Script script = new Script(1);
    StageRecorder run = script.run();
    ScriptedStage stage = script.resultStage(0, 1);
    script.job(0, 0, run, stage);
    stage.runs(0, 10);

    StageReport report = script.finish(run, 10);

    assertThat(report.slots()).isEmpty();
    assertThat(report.stages().get(0).idleSlotMillis()).isEmpty();
  }

  @Test
  void droppedEventsCostOnlyTheStagesTheyTouch() {
    Script script = Script.onSlots(4);
    StageRecorder run = script.run();
    ScriptedStage during = script.resultStage(0, 1);
    ScriptedStage after = script.resultStage(1, 1);
    TaskInfo endDropped = script.resultStage(8, 1).launch(0, 0, false);
    endDropped.finishTime_$eq(Script.ORIGIN + 40);
    script.resultStage(9, 1).runs(0, 1_000);
    script.job(0, 0, run, during, after);
    during.runs(0, 100);
    script.at(50, () -> script.cluster.eventsLost(Script.ORIGIN + 50));
    after.runs(200, 300);

    StageReport report = script.finish(run, 300);
    List<StageSummary> stages = report.stages();

    assertThat(stages.get(0).idleSlotMillis()).isEmpty();
    assertThat(stages.get(1).idleSlotMillis()).hasValue(2 * 100);
    assertThat(report.taskMillis()).isEmpty();
    assertThat(report.driverMillis()).isEmpty();
    assertThat(report.forecast()).isEmpty();
    assertThat(script.cluster.usage(Script.ORIGIN + 1_000).taskMillis()).isEmpty();
  }

  @Test
  void taskWhoseEndIsStampedLateIsNotCountedBesideItsSuccessor() {
    Script script = Script.onSlots(2);
    StageRecorder run = script.run();
    ScriptedStage stage = script.resultStage(0, 2);
    script.job(0, 0, run, stage);
    stage.submit(0).task(0, 0, 600, UnknownReason$.MODULE$, null).task(1, 0, 1_000);
    stage.task(0, 400, 1_000).succeed(1_000);

    assertThat(script.finish(run, 1_000).stages().get(0).tasks().orElseThrow().busySlots())
        .containsOnly(2.0);
  }

  @Test
  void driverTimeIsWhenNoTaskOfTheRunRan() {
    Script script = Script.onSlots(4);
    StageRecorder run = script.run();
    ScriptedStage stage = script.resultStage(0, 2);
    script.job(100, 0, run, stage);
    stage.submit(100).task(0, 100, 400, UnknownReason$.MODULE$, null).task(1, 200, 500);
    stage.task(0, 600, 700).succeed(700);
    script.resultStage(1, 1).runs(0, 1_000);

    StageReport report = script.finish(run, 1_000);

    assertThat(report.taskMillis()).hasValue(300 + 300 + 100);
    assertThat(report.driverMillis()).hasValue(100 + 100 + 300);
  }

  @Test
  void usageFollowsExecutorsAsTheyComeAndGo() {
    Script script = new Script(2);
    script.addExecutor(1_000, "1", 4).addExecutor(2_000, "2", 4).removeExecutor(5_000, "2", "idle");
    TaskMetrics metrics = Script.reading(1);
    metrics.inputMetrics().incBytesRead(700);
    metrics.shuffleWriteMetrics().incBytesWritten(30);
    ScriptedStage stage = script.resultStage(0, 1).submit(2_000);
    stage.on("2").launch(0, 2_000, false); // its end never comes
    stage.on("1").task(0, 6_000, 8_000, Success$.MODULE$, metrics).succeed(8_000);
    script.play();

    Usage usage = script.cluster.usage(Script.ORIGIN + 10_000);

    assertThat(usage.slots()).hasValue(4);
    assertThat(usage.executors()).hasValue(2);
    assertThat(usage.slotMillis()).hasValue(2 * 9_000 + 2 * 3_000);
    assertThat(usage.coreMillis()).hasValue(4 * 9_000 + 4 * 3_000);
    assertThat(usage.taskMillis()).hasValue(2_000);
    assertThat(usage.driverMillis()).hasValue(2_000 + 1_000 + 2_000);
    assertThat(usage.inputBytes()).hasValue(700);
    assertThat(usage.shuffleBytes()).hasValue(30);
    assertThat(usage.executorMemoryBytes()).hasValue(2L << 30);
    assertThat(usage.peakHeapBytes()).as("never sampled").isEmpty();
  }
}
