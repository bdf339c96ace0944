package io.emberline.agent.internal.lineage.naming;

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "Scan JDBCRelation(shop.orders) [numPartitions=1]|Scan JDBCRelation(shop.orders) [numPartitions=1]",
        "Scan JDBCRelation((select * from t where ssn='1 from x') SPARK_GEN_SUBQ_3) [n=1]|Scan JDBCRelation(t) [n=1]",
        "Scan JDBCRelation((select extract(year from d), 7 from a x, s.b join (select 1 from c) y on f(1, k)) q)|Scan JDBCRelation(a, s.b, c)",
        "Scan JDBCRelation((with w as (select 5 from a) select * from w order by x, y) q)|Scan JDBCRelation(a)",
        "Scan JDBCRelation(a join b on a.k = 'x')|Scan JDBCRelation(a, b)",
        "Scan JDBCRelation((select 'it\\'s from me' from t) q)|Scan JDBCRelation()",
        "Scan OtherRelation(select 5)|Scan OtherRelation",
        "Scan org.example.Relation@1f2e3d|Scan org.example.Relation"
      })
  void aNodeLendsNoLiteralToAName(String node, String expected) {
    assertThat(JobNames.ofNode(node)).isEqualTo(expected);
  }
}
