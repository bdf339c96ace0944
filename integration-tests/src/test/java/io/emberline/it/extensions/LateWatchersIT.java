package io.emberline.it.extensions;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Under the fallback listener no connector's watcher runs, and each write that needed one says so.
 */
class LateWatchersIT {
  private static final String LISTENER = "emberline.listener";

  @Test
  void deltaAndIcebergWritesNameWhatTheyLack() {
    SparkApp.stopRunning();
    SparkApp spark =
        SparkApp.with(
            "spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension",
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "spark.databricks.delta.snapshotPartitions", "1",
            "spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog",
            "spark.sql.catalog.lake.type", "hadoop",
            "spark.sql.catalog.lake.warehouse", "$HOME/lake");
    String usual = System.setProperty(LISTENER, "late");
    try {
      spark.session();
    } finally {
      System.setProperty(LISTENER, usual == null ? "" : usual);
    }
    spark.orders().write().format("delta").save(spark.path("delta"));
    spark.orders().writeTo("lake.db.orders").using("iceberg").createOrReplace();
    spark.parquet("plain", spark.orders());
    spark.sql("DROP TABLE IF EXISTS absent");

    List<Run> runs = spark.stop().inOrderOfTime().actions();

    assertThat(runs).hasSize(3);
    for (Run run : runs.subList(0, 2)) {
      assertThat(run.writes().keySet()).singleElement().extracting(run::versionWritten).isNull();
      assertThat(run.problems()).singleElement().asString().contains("not seen on its own thread");
    }
    assertThat(runs.get(2).problems()).isEmpty();
  }
}
