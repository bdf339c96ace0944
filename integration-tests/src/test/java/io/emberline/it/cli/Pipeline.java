package io.emberline.it.cli;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** The events of a real job, run once for all tests: a load, a retried aggregate, a failure. */
final class Pipeline {
  private static Pipeline once;

  final String orders;
  final String totals;
  final Figures ordersOnDisk;
  final Run aggregate;
  final List<JsonNode> events;

  /** A later night, which loads a tenth of the orders and nothing else. */
  final List<JsonNode> shortNight;

  private Pipeline() {
    SparkApp spark = SparkApp.with();
    orders = spark.path("orders");
    totals = spark.path("totals");
    Runs load = spark.watch(() -> spark.orders(5000, 2).write().parquet(orders));
    ordersOnDisk = Figures.onDisk(orders);
    aggregate =
        spark
            .watch(
                () ->
                    spark
                        .read(orders)
                        .where(udf(new FailsOnce(), DataTypes.BooleanType).apply(col("id")))
                        .groupBy("region")
                        .agg(sum("profit").as("total"))
                        .write()
                        .parquet(totals))
            .only();
    Runs failure =
        spark.watchFailing(
            () ->
                spark
                    .read(totals)
                    .where("raise_error('no such region') IS NULL")
                    .write()
                    .parquet(spark.path("report")));
    shortNight =
        spark.watch(() -> spark.orders(500, 1).write().mode("overwrite").parquet(orders)).events();
    List<JsonNode> application = spark.stop().application().events();
    events =
        Stream.of(
                application.subList(0, 1),
                load.events(),
                aggregate.events(),
                failure.events(),
                application.subList(1, application.size()))
            .flatMap(List::stream)
            .collect(Collectors.toList());
  }

  static synchronized Pipeline get() {
    if (once == null) {
      once = new Pipeline();
    }
    return once;
  }

  /** Saves events as Compose shows them, between lines of Spark's own. */
  static Path asLog(List<JsonNode> events, Path file) throws IOException {
    return Files.write(
        file,
        events.stream()
            .map(event -> "spark-1  | INFO DAGScheduler: Job 1 finished\nspark-1  | " + event)
            .collect(Collectors.toList()));
  }

  private static final class FailsOnce implements UDF1<Long, Boolean> {
    private static final long serialVersionUID = 1L;

    @Override
    public Boolean call(Long id) {
      if (id == 0 && TaskContext.get().attemptNumber() == 0) {
        throw new IllegalStateException("a passing fault");
      }
      return true;
    }
  }
}
