package io.emberline.it.lakes;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.SparkApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class JobCountIT {
  @Test
  void theAgentStartsNoSparkJob() throws Exception {
    int without = jobsOfAPipeline("");

    assertThat(jobsOfAPipeline(SparkApp.LISTENER)).isEqualTo(without).isGreaterThan(10);
  }

  private static int jobsOfAPipeline(String listener) throws Exception {
    SparkApp.stopRunning();
    Path home = Files.createTempDirectory(Paths.get("target"), "jobs").toAbsolutePath();
    SparkSession.Builder builder = SparkSession.builder();
    SparkApp.defaults(home).forEach(builder::config);
    for (int i = 0; i < DeltaIT.SETTINGS.size(); i += 2) {
      builder.config(DeltaIT.SETTINGS.get(i), DeltaIT.SETTINGS.get(i + 1));
    }
    SparkSession spark =
        builder
            .config("spark.extraListeners", listener)
            // Adaptive execution runs more or fewer jobs, by which stage ends first.
            .config("spark.sql.adaptive.enabled", false)
            .config("spark.sql.catalog.lake", Lake.CATALOG)
            .config("spark.sql.catalog.lake.type", "hadoop")
            .config("spark.sql.catalog.lake.warehouse", home.resolve("lake").toString())
            .getOrCreate();
    AtomicInteger jobs = new AtomicInteger();
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onJobStart(SparkListenerJobStart job) {
                jobs.incrementAndGet();
              }
            });
    try {
      for (String table : List.of("in_delta USING delta", "lake.db.t USING iceberg")) {
        String name = table.split(" ")[0];
        spark.sql("CREATE TABLE " + table + " AS SELECT id, id * 2 twice FROM range(100)");
        spark.sql(
            "MERGE INTO "
                + name
                + " t USING (SELECT id FROM range(5)) s ON t.id = s.id WHEN MATCHED THEN DELETE");
        spark.table(name).collectAsList();
      }
      spark.sparkContext().listenerBus().waitUntilEmpty(); // the agent too has now done its work
    } finally {
      spark.stop();
      SparkSession.clearActiveSession();
      SparkSession.clearDefaultSession();
    }
    assertThat(Files.exists(home.resolve("events.jsonl"))).isEqualTo(!listener.isEmpty());
    return jobs.get();
  }
}
