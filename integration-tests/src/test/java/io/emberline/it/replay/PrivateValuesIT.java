package io.emberline.it.replay;

import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.emberline.it.harness.Replayed;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import io.emberline.it.harness.Warnings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One application that is careless with keys, passwords and rows, heard live and replayed. */
class PrivateValuesIT {
  private static final String HARMLESS =
      "SELECT a.ssn, 'plain' note FROM people a JOIN people b ON a.ssn=b.ssn WHERE a.n <> 2024";

  private static Runs live;
  private static Runs replayed;
  private static List<String> warnings;
  private static String people;

  @BeforeAll
  static void run() throws Exception {
    Path logs = Replayed.newFolder();
    SparkApp spark =
        Replayed.logging(logs, "spark.sql.ansi.enabled", "true", "spark.db.password", "people");
    try (Warnings log = new Warnings()) {
      people = spark.parquet("people", spark.sql("SELECT concat('row-078-05-', 1120) ssn, 1 n"));
      spark.read(people).createOrReplaceTempView("people");
      spark.parquet("harmless", spark.sql(HARMLESS));
      useKeys(spark);
      quoteCredentials(spark);
      quoteRows(spark);
      queryADatabase(spark);
      live = spark.stop();
      warnings = log.lines();
    }
    replayed = Replayed.of(logs).runs;
  }

  private static void useKeys(SparkApp spark) {
    spark.parquet(
        "nested",
        spark.sql("SELECT aes_encrypt(upper(trim(ssn)), 'nested-key-12345') x FROM people"));
    Dataset<Row> unnamed = spark.read(people).selectExpr("aes_encrypt(ssn, 'column-key-12345')");
    spark.parquet("copy", spark.read(spark.parquet("unnamed", unnamed)).distinct());
    spark.parquet(
        "aliased",
        spark
            .read(people)
            .withColumn("k", lit("aliased-key-1234"))
            .select(expr("aes_encrypt(ssn, k) x"), expr("concat(ssn, 'aliased-key-1234')")));
    fail(
        spark,
        spark.sql("SELECT aes_encrypt(ssn, 'a-key-cut-in-two') x, cast(ssn AS int) y FROM people"));
    // A file from an earlier application, whose plan this one never saw.
    String earlier = "aes_encrypt(ssn, stored-key-12345, GCM, DEFAULT, , )";
    spark.parquet("stored", spark.read(people).withColumnRenamed("ssn", earlier));
  }

  private static void quoteCredentials(SparkApp spark) {
    spark.session().conf().set("spark.shop.db.password", "session-pass-77");
    fail(spark, raising(spark, "concat('refused session-pass-', n + 76)"));
    spark.session().conf().unset("spark.shop.db.password");
    spark.session().sparkContext().hadoopConfiguration().set("fs.x.secret.key", "hadoop-pass-77");
    spark.session().sparkContext().setJobDescription("with hadoop-pass-77 --password typed-pass");
    spark.read(people).write().option("client_key", "option-pass-77").json(spark.path("json"));
    spark.session().sparkContext().setJobDescription(null);
    fail(spark, raising(spark, "concat('refused option-pass-', n + 76, ' at /x?a&key=url-pass')"));
  }

  private static void quoteRows(SparkApp spark) throws Exception {
    fail(spark, spark.read(people).selectExpr("to_date(ssn, 'yyyy-MM-dd') d"));
    fail(spark, spark.read(people).selectExpr("map(ssn, 1, concat(ssn, ''), 2) m"));
    fail(spark, spark.read(people).selectExpr("cast(n + 48151622 AS tinyint) t"));
    fail(spark, spark.read(people).selectExpr("to_number(ssn, '999') x"));
    Files.writeString(Paths.get(spark.path("bad")), "row-078-05-1120,row-of-a-file\n");
    for (String format : List.of("csv", "json")) {
      fail(
          spark,
          spark
              .session()
              .read()
              .format(format)
              .schema("a int, b string")
              .option("mode", "FAILFAST")
              .load(spark.path("bad")));
    }
  }

  private static void queryADatabase(SparkApp spark) {
    String url = "jdbc:derby:memory:private;create=true";
    spark.read(people).write().jdbc(url, "staff", new Properties());
    spark
        .session()
        .read()
        .format("jdbc")
        .option("url", url)
        .option("query", "select \"n\" from staff where \"n\" <> 48151623")
        .load()
        .collectAsList();
  }

  private static Dataset<Row> raising(SparkApp spark, String message) {
    return spark.read(people).selectExpr("raise_error(" + message + ") IS NULL x");
  }

  private static void fail(SparkApp spark, Dataset<Row> frame) {
    assertThatThrownBy(() -> frame.write().mode("overwrite").parquet(spark.path("failed")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nested-key",
        "column-key",
        "aliased-key",
        "in-two",
        "stored-key",
        "session-pass-77",
        "option-pass-77",
        "typed-pass",
        "url-pass",
        "078-05-1120",
        "row-of-a-file",
        "48151623"
      })
  void reachesNoEventAndNoWarning(String value) {
    assertThat(live.text()).doesNotContain(value);
    assertThat(replayed.text()).doesNotContain(value);
    assertThat(warnings).noneMatch(line -> line.contains(value));
  }

  /** A log has Hadoop's settings only as they were at the start. */
  @Test
  void aHadoopSettingMadeLaterIsMasked() {
    assertThat(live.text()).contains("with *** --password ***").doesNotContain("hadoop-pass-77");
  }

  @Test
  void anErrorKeepsItsKindAndItsPlace() {
    for (Runs runs : List.of(live, replayed)) {
      assertThat(runs.text())
          .contains("[CAST_INVALID_INPUT] The value '***' of the type", "== SQL")
          .contains("CANNOT_PARSE_TIMESTAMP", "DUPLICATED_MAP_KEY", "CAST_OVERFLOW", "refused ***");
    }
  }

  @Test
  void aPasswordThatIsAPlainWordChangesNoNameAndNoSql() {
    Run harmless = live.inOrderOfTime().actions().get(1);

    assertThat(harmless.reads()).containsOnlyKeys(people);
    assertThat(harmless.jobFacet("sql").path("query").asText()).isEqualTo(HARMLESS);
  }

  @Test
  void aDatabasesQueryIsNamedByItsTables() {
    for (Runs runs : List.of(live, replayed)) {
      assertThat(runs.actions().stream().map(Run::jobName).collect(Collectors.toList()))
          .contains("test_app.scan_jdbc_relation_staff_num_partitions_1");
    }
  }
}
