package io.emberline.agent.internal.stages;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.agent.internal.stages.Script.ScriptedStage;
import io.emberline.agent.internal.stages.tasks.RowCount;
import io.emberline.agent.internal.stages.tasks.TaskTotals;
import org.apache.spark.Success$;
import org.junit.jupiter.api.Test;

/** The rows that a run gets from the scheduler's stages. Each task reads ten. */
class RunRowsTest {
  private final Script script = Script.onSlots(4);
  private final TaskTotals totals = new TaskTotals();
  private final StageRecorder run = script.cluster.newRecorder(totals);

  @Test
  void shuffleThatIsRepairedUnderANewIdCountsEachPartitionOnce() {
    ScriptedStage writer = script.shuffleStage(0, 5, 3);
    ScriptedStage repair = script.shuffleStage(1, 5, 3);
    script.job(0, 0, run, writer);
    writer.submit(0).task(0, 0, 100).task(1, 0, 100).fail(100);
    script.job(100, 1, run, repair);
    repair.submit(100, 2).task(1, 100, 200).task(2, 100, 200).succeed(200);

    script.finish(run, 200);

    assertThat(rows(totals).total()).hasValue(30);
  }

  @Test
  void sharedStageCountsForTheFirstRunAlone() {
    TaskTotals second = new TaskTotals();
    ScriptedStage shared = script.shuffleStage(0, 0, 2);
    script.job(0, 0, run, shared);
    shared.submit(0).task(0, 0, 100).task(1, 0, 300).succeed(300);
    script.job(200, 1, script.cluster.newRecorder(second), shared);

    script.finish(run, 300);

    assertThat(rows(totals).total()).hasValue(20);
    assertThat(rows(second).isReported()).isFalse();
  }

  @Test
  void discardedResultLeavesItsPartitionToTheNextAttempt() {
    ScriptedStage stage = script.shuffleStage(0, 0, 1);
    script.job(0, 0, run, stage);
    stage.submit(0).fail(50).task(0, 0, 100, Success$.MODULE$, null).runs(200, 300);

    script.finish(run, 300);

    assertThat(rows(totals).total()).hasValue(10);
  }

  @Test
  void stageWhoseSubmissionWasDroppedStillCounts() {
    ScriptedStage stage = script.resultStage(0, 2);
    script.job(0, 0, run, stage);
    stage.task(0, 0, 100).task(1, 0, 100);

    assertThat(script.finish(run, 100).stages().get(0).tasks()).isEmpty();
    assertThat(rows(totals).total()).hasValue(20);
  }

  @Test
  void runThatHasEndedTakesNoLaterTask() {
    ScriptedStage stage = script.resultStage(0, 2);
    script.job(0, 0, run, stage);
    stage.submit(0).task(0, 0, 100);
    script.finish(run, 100);

    stage.task(1, 100, 200);
    script.play();

    assertThat(rows(totals).total()).hasValue(10);
  }

  private static RowCount rows(TaskTotals of) {
    return of.rows(Script.ROWS, RowCount.NO_RDD);
  }
}
