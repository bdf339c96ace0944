package io.emberline.agent.internal.stages.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.util.SizeEstimator;
import org.junit.jupiter.api.Test;

class RowCounterTest {
  private static final int TASKS = 1_000_000;

  @Test
  void millionTasksOfAScanOfSeveralDatasetsFitInTenMegabytes() {
    RowCounter counter = counted(true);

    assertThat(counter.rowsOf(TASKS - 1)).isEqualTo(TASKS);
    assertThat(SizeEstimator.estimate(counter)).isLessThan(10_000_000);
  }

  @Test
  void scanOfOneDatasetCostsABitATask() {
    RowCounter counter = counted(false);

    assertThat(counter.rows).isEqualTo(TASKS * (TASKS + 1L) / 2);
    assertThat(SizeEstimator.estimate(counter)).isLessThan(300_000);
  }

  private static RowCounter counted(boolean keepsPartitions) {
    RowCounter counter = new RowCounter(null, keepsPartitions);
    for (int partition = 0; partition < TASKS; partition++) {
      counter.add(partition, partition + 1L);
    }
    return counter;
  }
}
