package io.emberline.it.lakes;

import static io.emberline.it.harness.Figures.onDisk;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import io.emberline.it.runs.Fallback;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.metrics.CommitReport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergWritesIT {
  @RegisterExtension static SparkApp spark = Lake.spark();

  private String table;
  private String home;
  private String source;

  @BeforeEach
  void writeSource() {
    table = Lake.newTable();
    home = Lake.location(spark, table);
    source = spark.parquet("source", spark.orders());
    spark.read(source).createOrReplaceTempView("source");
  }

  private Run run(String statement) {
    return spark.watch(() -> spark.sql(statement.replace("$T", table))).only();
  }

  private Run create(String mode) {
    return run(
        ("CREATE TABLE $T USING iceberg PARTITIONED BY (region) TBLPROPERTIES ('write.merge.mode' = 'M', 'write.update.mode' = 'M', 'write.delete.mode' = 'M') AS SELECT * FROM source")
            .replace("'M'", "'" + mode + "'"));
  }

  private JsonNode assertCommitted(Run run) {
    return Snapshot.latest(spark, table).assertWrittenBy(run, home);
  }

  @Test
  @Tag("smoke")
  void createAppendOverwriteAndReplace() {
    if (Fallback.isOn()) {
      for (String write : List.of("CREATE TABLE %s USING iceberg AS", "INSERT INTO %s")) {
        String statement = String.format(write, table) + " SELECT * FROM source";
        Run run = Fallback.writeOf(spark.watch(() -> spark.sql(statement)), home);
        assertThat(run.writes().get(home).rows).isEqualTo(1000);
      }
      return;
    }
    Run created = create("copy-on-write");
    assertThat(assertCommitted(created).at("/commitMetrics/attempts").asInt()).isEqualTo(1);
    assertThat(created.reads()).isEqualTo(Map.of(source, onDisk(source)));
    assertThat(created.lifecycle(home)).isEqualTo("CREATE");
    assertThat(created.directSources(home, "profit")).containsExactly("source.profit");
    assertThat(Run.symlink(created.output(home))).endsWith(" " + table.substring("lake.".length()));

    JsonNode append = assertCommitted(run("INSERT INTO $T SELECT * FROM source WHERE id < 10"));
    CommitReport users = UsersReporter.COMMITS.get(append.get("snapshotId").asText());
    assertThat(append.at("/commitMetrics/totalDuration").asLong(-1))
        .isEqualTo(users.commitMetrics().totalDuration().totalDuration().toMillis());
    assertThat(append.get("sequenceNumber").asLong()).isEqualTo(users.sequenceNumber());

    for (String statement :
        List.of(
            "INSERT OVERWRITE $T SELECT * FROM source WHERE id < 99",
            "REPLACE TABLE $T USING iceberg AS SELECT id, region FROM source")) {
      Run run = run(statement);
      assertCommitted(run);
      assertThat(run.lifecycle(home)).isEqualTo("OVERWRITE");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void mergeUpdateAndDelete(String mode) {
    create(mode);
    boolean copies = mode.equals("copy-on-write");

    Run delete = run("DELETE FROM $T WHERE id % 100 = 0");
    assertCommitted(delete);
    assertThat(delete.rowChanges(home))
        .isEqualTo(
            Map.of("inserted", 0L, "updated", 0L, "deleted", 10L, "copied", copies ? 240L : 0L));

    Run update = run("UPDATE $T SET profit = customer WHERE id IN (1, 2, 3)");
    assertCommitted(update);
    assertThat(update.reads()).containsOnlyKeys(home);
    assertThat(update.directSources(home, "profit"))
        .anyMatch(column -> column.endsWith(".customer"));
    assertThat(update.rowChanges(home).get("updated")).isEqualTo(copies ? null : 3L);

    Run merge =
        run(
            "MERGE INTO $T t USING (SELECT * FROM source WHERE id < 150) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET profit = s.customer WHEN NOT MATCHED THEN INSERT *");
    assertCommitted(merge);
    assertThat(merge.reads()).containsOnlyKeys(home, source);
    assertThat(merge.directSources(home, "profit")).contains("source.customer", "source.profit");
    if (spark.session().version().compareTo("4.1") > 0) {
      assertThat(merge.rowChanges(home))
          .isEqualTo(
              Map.of("inserted", 2L, "updated", 148L, "deleted", 0L, "copied", copies ? 842L : 0L));
    }
  }

  @Test
  void deleteOfAPartitionWritesNoFile() {
    create("copy-on-write");

    Run run = run("DELETE FROM $T WHERE region = 'r0'");

    assertThat(assertCommitted(run).get("operation").asText()).isEqualTo("delete");
    assertThat(run.rowChanges(home)).containsEntry("deleted", 250L);
  }

  @Test
  void concurrentAppendsKeepTheirOwnCommits() {
    create("copy-on-write");
    spark.sql("ALTER TABLE " + table + " SET TBLPROPERTIES ('commit.retry.num-retries' = '30')");

    Runs runs =
        spark.watch(() -> Together.run(4, n -> spark.orders(10 * n, 1).write().insertInto(table)));

    Map<String, Figures> reported = new HashMap<>();
    runs.actions().forEach(run -> reported.put(run.versionWritten(home), run.writes().get(home)));
    assertThat(reported)
        .isEqualTo(
            Snapshot.all(spark, table).stream()
                .skip(1)
                .collect(Collectors.toMap(s -> s.id, s -> s.added)));
    assertThat(runs.actions())
        .allMatch(
            run ->
                run.runFacet("emberline_stages").at("/stages/0/input/rows").asLong()
                    == run.writes().get(home).rows);
  }

  @Test
  void multiInsertGivesEachTableItsCommit() {
    create("copy-on-write");
    String other = Lake.newTable();
    spark.orders(1, 1).write().format("iceberg").saveAsTable(other);

    Runs runs =
        spark.watch(
            () ->
                spark.sql(
                    "FROM source INSERT INTO "
                        + table
                        + " SELECT * WHERE id < 5 INSERT INTO "
                        + other
                        + " SELECT * WHERE id < 9"));

    Map<String, Figures> written = new HashMap<>();
    runs.actions().forEach(run -> written.putAll(run.writes()));
    assertThat(written)
        .isEqualTo(
            Map.of(
                home,
                Snapshot.latest(spark, table).added,
                Lake.location(spark, other),
                Snapshot.latest(spark, other).added));
  }

  @Test
  void mergeIntoASortedTableDoesNotCountItsSample() {
    spark.sql("CREATE TABLE " + table + " USING iceberg AS SELECT * FROM source");
    spark.sql("ALTER TABLE " + table + " WRITE ORDERED BY id");

    Run run = run("MERGE INTO $T t USING source s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *");

    assertCommitted(run);
    assertThat(run.writes().get(home).rows).isEqualTo(1000L);
    assertThat(run.rowChanges(home)).as("Spark counts the sample's rows too").isEmpty();
  }

  @Test
  void compactionIsOneRun() {
    create("copy-on-write");
    spark.sql("INSERT INTO " + table + " SELECT * FROM source");
    Figures before = onDisk(home + "/data");

    Run run =
        run(
            "CALL lake.system.rewrite_data_files(table => '$T', options => map('rewrite-all', 'true'))");

    assertThat(run.jobName()).isEqualTo("test_app.call.rewrite_data_files");
    assertThat(run.reads()).isEqualTo(Map.of(home, before));
    assertThat(assertCommitted(run).get("operation").asText()).isEqualTo("replace");
    assertThat(
            spark
                .watch(
                    () ->
                        spark.sql(
                            "CALL lake.system.expire_snapshots('"
                                + table
                                + "', timestamp '2100-01-01 00:00:00')"))
                .actions())
        .isEmpty();
  }

  @Test
  void procedureWithoutAQueryReportsItsCommit() {
    spark.sql("CREATE TABLE " + table + " USING iceberg AS SELECT * FROM source LIMIT 0");

    Run run = run("CALL lake.system.add_files('$T', '`parquet`.`" + source + "`')");

    assertCommitted(run);
    assertThat(run.writes().get(home)).isEqualTo(onDisk(source));
  }

  @Test
  void failedWriteClaimsNothing() {
    create("copy-on-write");

    Run run =
        spark
            .watchFailing(() -> spark.sql("UPDATE " + table + " SET status = raise_error('no')"))
            .only("FAIL");

    assertThat(run.writes()).isEqualTo(Map.of(home, Figures.NONE));
    assertThat(run.versionWritten(home)).isNull();
  }

  @Test
  void statementsOnTheTableAsAWhole() {
    assertThat(run("CREATE TABLE $T (id BIGINT) USING iceberg").lifecycle(home))
        .isEqualTo("CREATE");
    Run altered = run("ALTER TABLE $T ADD COLUMN note STRING");
    assertThat(altered.output(home).at("/facets/schema/fields").findValuesAsText("name"))
        .containsExactly("id", "note");
    assertThat(altered.writes()).isEqualTo(Map.of(home, Figures.NONE));
    assertThat(run("ALTER TABLE $T ADD PARTITION FIELD note").lifecycle(home)).isEqualTo("ALTER");
    spark.sql("INSERT INTO " + table + " VALUES (1, 'a')");
    Run truncated = run("TRUNCATE TABLE $T");
    assertCommitted(truncated);
    assertThat(truncated.lifecycle(home)).isEqualTo("TRUNCATE");
    assertThat(run("DROP TABLE $T").lifecycle(home)).isEqualTo("DROP");
  }
}
