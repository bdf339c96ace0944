package io.emberline.it.runs;

import static io.emberline.it.harness.Figures.onDisk;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import io.emberline.it.harness.Warnings;
import java.io.IOException;
import java.nio.file.Paths;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One action is one run, with one START and one ending. */
@Tag("smoke")
class ActionRunsIT {
  @RegisterExtension static SparkApp spark = SparkApp.with();

  private String source;
  private String out;

  @BeforeEach
  void writeSource() {
    source = spark.parquet("source", spark.orders());
    out = spark.path("out");
  }

  @Test
  void startNamesTheDatasetsAndTheEndingAddsTheFigures() {
    Instant before = Instant.now().minusMillis(1);
    try (Warnings warnings = new Warnings()) {
      Run run = spark.watch(() -> spark.read(source).write().mode("overwrite").parquet(out)).only();

      assertThat(run.start().at("/inputs/0/facets/schema/fields")).hasSize(5);
      assertThat(run.start().at("/outputs/0/name").asText()).isEqualTo(out);
      assertThat(run.start().toString())
          .doesNotContain("Statistics", "columnLineage")
          .contains("spark_applicationDetails");
      assertThat(Instant.parse(run.start().get("eventTime").asText()))
          .isBetween(before, Instant.parse(run.ending().get("eventTime").asText()));
      assertThat(run.jobName())
          .isEqualTo(
              "test_app.execute_insert_into_hadoop_fs_relation_command."
                  + Paths.get(out).getParent().getFileName()
                  + "_out");
      assertThat(run.runFacet("parent").at("/job/name").asText()).isEqualTo("test_app");
      assertThat(run.lifecycle(out)).isEqualTo("OVERWRITE");
      assertThat(warnings.lines()).isEmpty();
    }
  }

  @Test
  void savingATableIsOneRunWithItsSymlink() {
    Run run = spark.watch(() -> spark.read(source).write().saveAsTable("saved")).only();

    String table = spark.tablePath("saved");
    assertThat(run.reads()).isEqualTo(Map.of(source, onDisk(source)));
    assertThat(run.writes()).isEqualTo(Map.of(table, onDisk(table)));
    assertThat(run.jobName())
        .isEqualTo("test_app.execute_create_data_source_table_as_select_command.default_saved");
    assertThat(run.lifecycle(table)).isEqualTo("CREATE");
    assertThat(run.start().at("/outputs/0/facets/symlinks/identifiers/0").toString())
        .isEqualTo(
            "{\"namespace\":\"file:"
                + spark.home()
                + "/warehouse\",\"name\":\"default.saved\",\"type\":\"TABLE\"}");
  }

  @Test
  void whatTouchesNoDatasetIsSilent() throws IOException {
    spark.orders().write().option("header", true).csv(spark.path("csv"));
    spark.sql("CREATE TABLE kept (id BIGINT) USING parquet");
    Dataset<Row> done = spark.sql("INSERT INTO kept VALUES (1)");

    Runs runs =
        spark.watch(
            () -> {
              spark.sql("SHOW TABLES").collectAsList();
              spark.session().range(10).count();
              spark.read(source).createOrReplaceTempView("orders");
              spark.sql("EXPLAIN SELECT * FROM orders").collectAsList();
              spark.read(source).rdd();
              spark.session().read().option("inferSchema", true).csv(spark.path("csv"));
              spark.sql(
                  "CREATE OR REPLACE TEMP VIEW lines USING csv OPTIONS (path '"
                      + spark.path("csv")
                      + "')");
              spark.sql("CREATE TABLE IF NOT EXISTS kept USING parquet AS SELECT id FROM orders");
              spark.sql("CREATE TABLE IF NOT EXISTS kept (id BIGINT) USING parquet");
              spark.sql("DROP TABLE IF EXISTS never_made");
              done.collectAsList();
              assertThatThrownBy(() -> spark.read(source).select("no_such_column"));
            });

    assertThat(runs.actions()).isEmpty();
  }

  @Test
  void failedWriteSaysWhyAndClaimsNothing() {
    Run run =
        spark
            .watchFailing(
                () ->
                    spark
                        .read(source)
                        .selectExpr("if(id = 700, raise_error('bad order'), id) id")
                        .write()
                        .mode("overwrite")
                        .parquet(out))
            .only("FAIL");

    assertThat(run.runFacet("errorMessage").get("message").asText()).contains("bad order");
    assertThat(run.reads()).isEqualTo(Map.of(source, Figures.NONE));
    assertThat(run.writes()).isEqualTo(Map.of(out, Figures.NONE));
    assertThat(run.lifecycle(out)).isNull();
  }

  @Test
  void failureWhilePlanningStillHasAStart() {
    Run run =
        spark
            .watchFailing(
                () -> {
                  spark.set("spark.sql.crossJoin.enabled", false);
                  spark
                      .read(source)
                      .select("id")
                      .join(spark.read(source).select("profit"))
                      .collectAsList();
                })
            .only("FAIL");

    assertThat(run.reads()).containsOnlyKeys(source);
  }

  @Test
  void cancelledActionIsAborted() {
    Dataset<Row> slow =
        spark.read(source).selectExpr("java_method('java.lang.Thread', 'sleep', 60000L) pause");
    SparkContext context = spark.session().sparkContext();
    Runnable write =
        () -> {
          context.setJobGroup("slow", "waits", true);
          slow.write().parquet(out);
        };

    Runs runs =
        spark.watchFailing(
            () -> {
              FutureTask<Object> job = new FutureTask<>(write, null);
              new Thread(job).start();
              await().until(() -> context.statusTracker().getJobIdsForGroup("slow").length > 0);
              context.cancelJobGroup("slow");
              job.get();
            });

    assertThat(runs.only("ABORT").writes()).isEqualTo(Map.of(out, Figures.NONE));
  }

  @Test
  void unknownSourceAndSinkGetARunAndOneWarningEach() {
    String format = StrangeFormat.class.getName();
    try (Warnings warnings = new Warnings()) {
      Run reading =
          spark
              .watch(() -> spark.session().read().format(format).load().collectAsList())
              .only("COMPLETE");
      spark.watch(() -> spark.session().read().format(format).load().collectAsList());
      Run writing =
          spark.watch(() -> spark.read(source).write().format(format).save()).only("COMPLETE");

      assertThat(reading.problems()).containsExactly("Unknown source " + format + "$Relation");
      assertThat(writing.problems()).containsExactly("Unknown sink " + format);
      assertThat(writing.reads()).isEqualTo(Map.of(source, onDisk(source)));
      assertThat(reading.jobName()).endsWith("strange_format_relation");
      assertThat(warnings.lines()).filteredOn(line -> line.contains("Unknown source")).hasSize(1);
    }
  }

  @Test
  void connectorThatThrowsALinkageErrorDoesNotHarmTheJob() {
    Runs runs =
        spark.watch(
            () ->
                assertThat(
                        spark
                            .session()
                            .read()
                            .format(OutdatedFormat.class.getName())
                            .load()
                            .count())
                    .isZero());

    assertThat(runs.only("COMPLETE").problems())
        .anyMatch(problem -> problem.contains("NoSuchMethodError"));
    assertThat(spark.session().sparkContext().isStopped()).isFalse();
    assertThat(spark.watch(() -> spark.read(source).write().parquet(out)).only().writes())
        .isEqualTo(Map.of(out, onDisk(out)));
  }

  @Test
  void credentialsStayOutOfSqlAndErrors() {
    String create =
        "CREATE TABLE guarded USING parquet OPTIONS (password 'hunter2-a', url 'x://u:hunter2-b@host/db') AS SELECT 1 id";

    Runs created = spark.watch(() -> spark.sql(create));
    Runs failed =
        spark.watchFailing(
            () ->
                spark
                    .read(source)
                    .write()
                    .format(StrangeFormat.class.getName())
                    .option("authToken", "hunter2-c")
                    .option("fail", "hunter2-c")
                    .save());

    assertThat(created.only().jobFacet("sql").get("query").asText())
        .isEqualTo(create.replaceAll("hunter2-.", "***"));
    assertThat(failed.only("FAIL").runFacet("errorMessage").get("message").asText())
        .contains("refused ***");
    assertThat(created.text() + failed.text()).doesNotContain("hunter2");
  }

  @Test
  void threadMadeDuringAnEarlierActionGetsRunsOfItsOwn() {
    spark
        .read(source)
        .write()
        .format(StrangeFormat.class.getName())
        .option("startThread", true)
        .save();

    Runs runs =
        spark.watch(
            () ->
                StrangeFormat.THREAD
                    .submit(() -> spark.read(source).write().saveAsTable("inherited"))
                    .get());

    if (Fallback.isOn()) {
      assertThat(runs.actions())
          .allMatch(run -> run.problems().toString().contains("one action may be several runs"))
          .extracting(run -> run.writes().get(spark.tablePath("inherited")))
          .containsOnlyOnce(onDisk(spark.tablePath("inherited")));
      return;
    }
    assertThat(runs.only().writes())
        .isEqualTo(Map.of(spark.tablePath("inherited"), onDisk(spark.tablePath("inherited"))));
  }

  @Test
  void sessionNamesItsOwnParentAndApplication() {
    String parent = UUID.randomUUID().toString();
    spark.set("spark.openlineage.appName", "Load Task");
    spark.set("spark.openlineage.parentJobNamespace", "airflow");
    spark.set("spark.openlineage.parentJobName", "nightly.load");
    spark.set("spark.openlineage.parentRunId", parent);

    Run run = spark.watch(() -> spark.read(source).count()).only();

    assertThat(run.jobName()).startsWith("load_task.");
    assertThat(run.runFacet("parent").findValuesAsText("runId")).containsExactly(parent, parent);
  }
}
