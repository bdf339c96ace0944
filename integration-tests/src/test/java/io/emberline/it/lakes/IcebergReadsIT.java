package io.emberline.it.lakes;

import static io.emberline.it.harness.Figures.onDisk;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class IcebergReadsIT {
  @RegisterExtension static SparkApp spark = Lake.spark();

  private String table;
  private String home;

  @BeforeEach
  void createTable() {
    table = Lake.newTable();
    home = Lake.location(spark, table);
    spark.orders().write().format("iceberg").partitionBy("region").saveAsTable(table);
  }

  private static Run collect(String query) {
    return spark.watch(() -> spark.sql(query).collectAsList()).only();
  }

  private JsonNode report(Run run) {
    return run.input(home).at("/inputFacets/icebergScanReport");
  }

  @Test
  @Tag("smoke")
  void prunedScanHasItsFilesAndItsWholeReport() {
    Run run = collect("SELECT id FROM " + table + " WHERE region = 'r1'");

    Figures partition = onDisk(home + "/data/region=r1");
    String snapshot = Snapshot.latest(spark, table).id;
    assertThat(run.reads()).isEqualTo(Map.of(home, partition));
    assertThat(run.versionRead(home)).isEqualTo(snapshot);
    JsonNode report = report(run);
    assertThat(report.get("snapshotId").asText()).isEqualTo(snapshot);
    assertThat(report.get("filterDescription").asText()).contains("region");
    assertThat(report.get("projectedFieldNames").toString())
        .contains("id")
        .doesNotContain("profit");
    assertThat(report.at("/scanMetrics/totalFileSizeInBytes").asLong()).isEqualTo(partition.bytes);
    assertThat(report.at("/scanMetrics/skippedDataFiles").asLong()).isEqualTo(3);
    assertThat(report.get("scanMetrics").size()).isEqualTo(16);
    assertThat(Run.symlink(run.input(home)))
        .isEqualTo("file:" + spark.home() + "/lake " + table.substring("lake.".length()));
  }

  @Test
  void runtimeFilteringLeavesOnlyTheFilesReallyRead() {
    String wanted =
        spark.parquet(
            "wanted", spark.sql("SELECT * FROM VALUES ('r2', 1), ('r3', 0) AS w(region, flag)"));

    Run run =
        collect(
            "SELECT o.id FROM "
                + table
                + " o JOIN parquet.`"
                + wanted
                + "` w ON o.region = w.region WHERE w.flag = 1");

    assertThat(run.reads()).containsEntry(home, onDisk(home + "/data/region=r2"));
  }

  @Test
  void timeTravelAndBranchesNameTheSnapshotRead() {
    Snapshot first = Snapshot.latest(spark, table);
    spark.sql("ALTER TABLE " + table + " CREATE BRANCH old");
    spark.orders(10, 1).write().insertInto(table);

    for (String from : List.of(" VERSION AS OF " + first.id, ".branch_old")) {
      Run run = collect("SELECT * FROM " + table + from);

      assertThat(run.reads()).isEqualTo(Map.of(home, first.added));
      assertThat(run.versionRead(home)).isEqualTo(first.id);
      assertThat(Run.symlink(run.input(home))).endsWith(table.substring("lake.".length()));
    }
  }

  @Test
  void fileInSeveralSplitsCountsOnce() {
    String big = Lake.newTable();
    spark.orders(20_000, 1).createOrReplaceTempView("many");
    spark.sql(
        "CREATE TABLE "
            + big
            + " USING iceberg TBLPROPERTIES ('write.parquet.row-group-size-bytes' = '16384', 'read.split.target-size' = '16384') AS SELECT * FROM many");

    Run run = collect("SELECT * FROM " + big);

    assertThat(run.runFacet("emberline_stages").at("/stages/0/tasks/succeeded").asInt())
        .isGreaterThan(1);
    assertThat(run.reads())
        .isEqualTo(Map.of(Lake.location(spark, big), Snapshot.latest(spark, big).added));
  }

  @Test
  void tableReadThroughAnRdd() {
    Run run = spark.watch(() -> spark.session().table(table).javaRDD().count()).only();

    assertThat(run.reads()).isEqualTo(Map.of(home, onDisk(home + "/data")));
  }

  @Test
  void metadataClaimsNoRows() {
    assertThat(collect("SELECT count(*) FROM " + table).reads())
        .isEqualTo(Map.of(home, Figures.NONE));
    assertThat(collect("SELECT * FROM " + table + ".files").reads())
        .isEqualTo(Map.of(home, Figures.NONE));
  }

  @Test
  void tableLoadedByPathHasNoSymlink() {
    spark.set("spark.sql.catalog.default_iceberg", Lake.CATALOG);
    spark.set("spark.sql.catalog.default_iceberg.type", "hadoop");
    spark.set("spark.sql.catalog.default_iceberg.warehouse", spark.path("unused"));

    Run run =
        spark
            .watch(() -> spark.session().read().format("iceberg").load(home).collectAsList())
            .only();

    assertThat(run.reads()).isEqualTo(Map.of(home, onDisk(home + "/data")));
    assertThat(Run.symlink(run.input(home))).isNull();
  }

  @Test
  void streamFromOneTableToAnother() {
    String copy = Lake.newTable();
    spark.orders(0, 1).write().format("iceberg").saveAsTable(copy);

    Run run =
        spark
            .watch(
                () ->
                    spark.stream(
                        spark
                            .session()
                            .readStream()
                            .format("iceberg")
                            .load(table)
                            .writeStream()
                            .format("iceberg")
                            .option("path", copy)))
            .only();

    assertThat(run.reads()).isEqualTo(Map.of(home, onDisk(home + "/data")));
    Snapshot.latest(spark, copy).assertWrittenBy(run, Lake.location(spark, copy));
  }
}
