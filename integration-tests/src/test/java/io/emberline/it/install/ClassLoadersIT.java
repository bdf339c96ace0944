package io.emberline.it.install;

import static io.emberline.it.harness.Figures.onDisk;
import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark's {@code jars} folder and the driver's extra class path are both the JVM's class path. */
@Tag("lake")
class ClassLoadersIT {
  @TempDir Path folder;

  /** Writes an Iceberg table and reads it. */
  public static final class Driver {
    public static void main(String[] args) {
      SparkSession spark = SparkSession.builder().getOrCreate();
      spark.range(0, 10, 1, 1).write().format("iceberg").saveAsTable("lake.db.numbers");
      spark.table("lake.db.numbers").write().parquet("copy");
      spark.stop();
    }
  }

  @Test
  void agentOnTheClassPathAndConnectorFromJars() throws Exception {
    check(new Submission(folder).withJars(Jvm.jar("iceberg-spark-runtime-[\\d._]+")));
  }

  @Test
  void agentFromPackagesAndConnectorOnTheClassPath() throws Exception {
    check(new Submission(folder).withAgentAsPackage());
  }

  private void check(Submission submission) throws Exception {
    String table = folder.resolve("lake/db/numbers").toString();
    submission.settings.putAll(
        Map.of(
            "spark.sql.catalog.lake",
            "org.apache.iceberg.spark.SparkCatalog",
            "spark.sql.catalog.lake.type",
            "hadoop",
            "spark.sql.catalog.lake.warehouse",
            folder.resolve("lake").toString(),
            "spark.sql.iceberg.vectorization.enabled",
            "false"));

    List<Run> runs = submission.run(Driver.class).actions();

    assertThat(runs).hasSize(2).allMatch(run -> run.problems().isEmpty());
    assertThat(runs.get(0).writes()).isEqualTo(Map.of(table, onDisk(table + "/data")));
    assertThat(
            runs.get(0)
                .output(table)
                .at("/outputFacets/icebergCommitReport/commitMetrics/attempts")
                .asInt())
        .isEqualTo(1);
    assertThat(runs.get(1).reads()).isEqualTo(runs.get(0).writes());
  }
}
