package io.emberline.it.lakes;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import org.junit.jupiter.api.Test;

class IcebergSettingsIT {
  @Test
  void reportsCanBeSwitchedOff() {
    SparkApp quiet =
        SparkApp.with(
            "spark.openlineage.vendors.iceberg.metricsReporterDisabled",
            "true",
            "spark.sql.catalog.lake",
            Lake.CATALOG,
            "spark.sql.catalog.lake.type",
            "hadoop",
            "spark.sql.catalog.lake.warehouse",
            "$HOME/lake",
            "spark.sql.iceberg.vectorization.enabled",
            "false");
    quiet.sql("CREATE TABLE lake.db.t USING iceberg AS SELECT id FROM range(10)");

    Runs runs = quiet.watch(() -> quiet.sql("INSERT INTO lake.db.t SELECT * FROM lake.db.t"));

    assertThat(runs.only().writes()).containsValue(Snapshot.latest(quiet, "lake.db.t").added);
    assertThat(runs.text()).doesNotContain("icebergScanReport", "icebergCommitReport");
  }
}
