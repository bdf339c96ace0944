package io.emberline.agent.internal.naming;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobNamesTest {
  @ParameterizedTest
  @CsvSource({
    "MyETLJob-v2.1, my_etl_job_v2_1",
    "Execute InsertIntoHadoopFsRelationCommand, execute_insert_into_hadoop_fs_relation_command",
    "WriteToDataSourceV2, write_to_data_source_v2",
    "job2Go, job2_go",
    "'  (nightly) -- orders! ', nightly_orders",
    "crème brûlée x, creme_brulee_x",
    "_kept_, _kept_",
    "ABC, abc"
  })
  void normalizes(String given, String expected) {
    assertThat(JobNames.normalize(given)).isEqualTo(expected);
  }
}
