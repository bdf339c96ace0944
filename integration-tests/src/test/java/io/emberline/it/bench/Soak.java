package io.emberline.it.bench;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.emberline.it.harness.Retained;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A long-lived driver: many actions and micro-batches, some failing, and what the agent keeps. */
public final class Soak {
  private static final long MAX_GROWTH_BYTES = 5_000_000;
  private static final int BATCHES_A_QUERY = 50;

  private final SparkApp spark;
  private final String source;
  private final Dataset<Row> lines;

  public Soak(SparkApp spark) {
    this.spark = spark;
    source = spark.path("lines");
    spark.session().range(0, 10, 1, 1).selectExpr("string(id)").write().text(source);
    lines = spark.session().read().text(source);
  }

  public static void main(String[] args) throws Exception {
    SparkApp spark =
        SparkApp.with(
            "spark.sql.shuffle.partitions", "1", "spark.emberline.streaming.interval", "1s");
    Soak soak = new Soak(spark);
    soak.run(100, 5);
    long before = soak.retained().bytes();
    soak.run(5_000, 1_000);
    Retained after = soak.retained();
    Runs runs = spark.stop();
    System.out.printf(
        "%d runs, %d events; the agent retained %d bytes before and %d after, and of Spark's state %s%n",
        runs.actions().size(), runs.events().size(), before, after.bytes(), after.sparkState());
    System.exit(after.bytes() - before < MAX_GROWTH_BYTES && after.sparkState().isEmpty() ? 0 : 1);
  }

  public Retained retained() throws ReflectiveOperationException, TimeoutException {
    spark.drain();
    spark.session().sparkContext().listenerBus().waitUntilEmpty();
    return Retained.byAgentOf(spark.session().sparkContext());
  }

  public void run(int actions, int batches) {
    for (int n = 0; n < actions; n++) {
      act(n);
    }
    for (int done = 0; done < batches; done += BATCHES_A_QUERY) {
      stream(Math.min(BATCHES_A_QUERY, batches - done));
    }
  }

  private void act(int n) {
    switch (n % 10) {
      case 0:
        assertThatThrownBy(() -> lines.selectExpr("raise_error(value)").collectAsList());
        break;
      case 1:
        lines.write().text(spark.path(UUID.randomUUID().toString()));
        break;
      case 2:
        lines.groupBy("value").count().collectAsList();
        break;
      case 3:
        lines.localCheckpoint(n % 20 == 3);
        break;
      case 4:
        JavaSparkContext.fromSparkContext(spark.session().sparkContext())
            .textFile(source, 1)
            .count();
        break;
      default:
        lines.collectAsList();
    }
  }

  /** Each query dies in its last batch. */
  private void stream(int batches) {
    String out = spark.path("streamed");
    VoidFunction2<Dataset<Row>, Long> write =
        (batch, id) ->
            batch
                .selectExpr(id < batches - 1 ? "string(value)" : "string(raise_error('over'))")
                .write()
                .mode("append")
                .text(out);
    assertThatThrownBy(
            () ->
                spark
                    .session()
                    .readStream()
                    .format("rate-micro-batch")
                    .option("rowsPerBatch", 1)
                    .option("numPartitions", 1)
                    .load()
                    .writeStream()
                    .option("checkpointLocation", spark.path(UUID.randomUUID().toString()))
                    .foreachBatch(write)
                    .start()
                    .awaitTermination())
        .hasStackTraceContaining("over");
  }
}
