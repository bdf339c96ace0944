package io.emberline.agent.internal.stages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.emberline.agent.internal.stages.Script.ScriptedStage;
import io.emberline.facets.internal.stages.StageReport;
import io.emberline.facets.internal.stages.StageRole;
import io.emberline.facets.internal.stages.StageStatus;
import io.emberline.facets.internal.stages.StageSummary;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class StageGraphTest {
  private final Script script = Script.onSlots(4);
  private final StageRecorder run = script.run();

  @Test
  void runWhoseStagesWereAllSkippedHasNoReport() {
    ScriptedStage stage = script.shuffleStage(0, 0, 1);
    script.job(0, 0, run, stage);
    stage.submit(0, 0).succeed(0);
    script.play();

    run.stop(Script.ORIGIN, Script.ORIGIN);

    assertThat(run.report(Script.NO_FACTS)).isNull();
  }

  @Test
  void parentListedAgainUnderANewIdIsTheStageThatWroteTheShuffle() {
    ScriptedStage writer = script.shuffleStage(0, 5, 1);
    ScriptedStage reader = script.resultStage(2, 1, 1);
    script.job(0, 0, run, writer);
    writer.runs(0, 100);
    script.job(100, 1, run, script.shuffleStage(1, 5, 1), reader);
    reader.runs(100, 200);

    assertThat(script.finish(run, 200).stages())
        .extracting(StageSummary::stageId, s -> s.jobId().orElseThrow(), StageSummary::parents)
        .containsExactly(tuple(0, 0, List.of()), tuple(2, 1, List.of(0)));
  }

  @Test
  void shuffleThatIsRepairedUnderANewIdSaysWhichStageItRepeats() {
    ScriptedStage writer = script.shuffleStage(0, 5, 2);
    ScriptedStage repair = script.shuffleStage(1, 5, 2);
    ScriptedStage reader = script.resultStage(2, 1, 1);
    script.job(0, 0, run, writer);
    writer.submit(0).task(0, 0, 100).task(1, 0, 100).succeed(100);
    script.job(100, 1, run, repair, reader);
    repair.submit(100, 1).task(1, 100, 200).succeed(200);
    reader.runs(200, 300);

    StageReport report = script.finish(run, 300);

    assertThat(report.stages().get(1).repeats()).hasValue(0);
    assertThat(report.stages().get(2).parents()).containsExactly(0, 1);
    assertThat(report.shuffleCount()).isEqualTo(1);
  }

  @Test
  void secondShuffleOfOneRddIsNoRepeat() {
    ScriptedStage first = script.shuffleStage(0, 5, 1);
    ScriptedStage second = script.shuffleStage(1, 5, 1);
    ScriptedStage reader = script.resultStage(2, 1, 1);
    script.job(0, 0, run, first, second, reader);
    first.runs(0, 100);
    second.runs(100, 200);
    reader.runs(200, 300);

    StageReport report = script.finish(run, 300);

    assertThat(report.stages().get(1).repeats()).isEmpty();
    assertThat(report.stages().get(2).parents()).containsExactly(1);
    assertThat(report.shuffleCount()).isEqualTo(2);
  }

  @Test
  void criticalPathFollowsTheSlowerSideAndTheBroadcastThatItWaitedFor() {
    Properties tags = new Properties();
    tags.setProperty("spark.job.tags", "mine,broadcast exchange (runId 1)");
    ScriptedStage broadcast = script.resultStage(0, 1);
    ScriptedStage fast = script.shuffleStage(1, 0, 1);
    ScriptedStage slow = script.shuffleStage(2, 1, 1);
    ScriptedStage join = script.resultStage(3, 1, 1, 2);
    script.job(0, 0, run, tags, broadcast);
    script.job(0, 1, run, fast, slow, join);
    broadcast.runs(0, 100);
    fast.runs(10, 500);
    slow.runs(100, 900);
    join.runs(900, 1_000);

    StageReport report = script.finish(run, 1_000);

    assertThat(report.criticalPath()).containsExactly(0, 2, 3);
    assertThat(report.stages().get(0).role()).isEqualTo(StageRole.BROADCAST);
  }

  @Test
  void runThatJoinsAStageUnderWayReportsAllOfIt() {
    StageRecorder second = script.run();
    ScriptedStage shared = script.shuffleStage(0, 0, 2);
    script.job(0, 0, run, shared);
    shared.submit(0).task(0, 0, 100).task(1, 0, 300).succeed(300);
    script.job(200, 1, second, shared);

    StageReport firstReport = script.finish(run, 300);

    assertThat(firstReport.stages().get(0).tasks().orElseThrow().succeeded()).isEqualTo(2);
    assertThat(firstReport.stages().get(0).attempts()).isEqualTo(1);
    assertThat(script.finish(second, 300).stages()).isEqualTo(firstReport.stages());
  }

  @Test
  void stageThatStillRunsHasNoEnd() {
    ScriptedStage stage = script.resultStage(0, 1);
    script.job(0, 0, run, stage);
    stage.submit(0).launch(0, 0, false);

    StageSummary summary = script.finish(run, 1_000).stages().get(0);

    assertThat(summary.status()).isEqualTo(StageStatus.RUNNING);
    assertThat(summary.endMillis()).isEmpty();
    assertThat(summary.idleSlotMillis()).hasValue(3_000);
    assertThat(script.cluster.usage(Script.ORIGIN + 1_000).forecast()).isEmpty();
  }

  @Test
  void thousandsOfStagesKeepTheLongestAndCountTheRest() {
    long time = 0;
    for (int id = 0; id < 3_000; id++) {
      ScriptedStage stage = script.shuffleStage(id, id, 1);
      long end = time + (id == 1_234 ? 9_000 : 10);
      script.job(time, id, run, stage);
      stage.runs(time, end);
      time = end;
    }

    StageReport report = script.finish(run, time);

    assertThat(report.stages()).hasSize(RunStages.MAX_STAGES);
    assertThat(report.stages()).extracting(StageSummary::stageId).contains(1_234).isSorted();
    assertThat(report.omittedStages()).isEqualTo(3_000 - RunStages.MAX_STAGES);
    assertThat(report.shuffleCount()).isEqualTo(3_000);
    StageReport brief = report.withoutDetail();
    assertThat(brief.stages()).hasSize(20).extracting(StageSummary::stageId).contains(1_234);
    assertThat(brief.omittedStages()).isEqualTo(2_980);
    assertThat(brief.stages().get(0).tasks().orElseThrow().busySlots()).isEmpty();
  }
}
