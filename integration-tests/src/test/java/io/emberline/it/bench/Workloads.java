package io.emberline.it.bench;

import static org.apache.spark.sql.functions.col;

import io.emberline.it.harness.SparkApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** The jobs that the benchmark times. Each is prepared first, so that its set-up is not counted. */
final class Workloads {
  static final List<String> NAMES =
      List.of(
          "small",
          "wide",
          "deep",
          "nested",
          "files",
          "events",
          "selfjoin",
          "ddl",
          "stream",
          "delta",
          "iceberg");
  static final List<String> LAKES = List.of("delta", "iceberg");
  static final Map<String, String> LAKE_SETTINGS =
      Map.of(
          "spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension",
          "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog",
          "spark.databricks.delta.snapshotPartitions", "1",
          "spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog",
          "spark.sql.catalog.lake.type", "hadoop",
          "spark.sql.catalog.lake.warehouse", "lake");

  private final SparkSession spark;
  private final double scale;

  Workloads(SparkSession spark, double scale) {
    this.spark = spark;
    this.scale = scale;
  }

  SparkApp.Work prepare(String name) throws IOException {
    switch (name) {
      case "small":
        Dataset<Row> orders = stored(name, "id", "id % 5 AS shop", "id * 2 AS total");
        return () ->
            IntStream.range(0, scaled(100))
                .forEach(
                    n ->
                        orders
                            .filter("id > " + n % 7)
                            .groupBy("shop")
                            .sum("total")
                            .write()
                            .parquet("small" + n));
      case "wide":
        return writing(
            name,
            stored(name, numbered(scaled(1_000), "id AS c%d"))
                .selectExpr(numbered(scaled(1_000), "c%1$d + c0 AS c%1$d")));
      case "deep":
        return writing(
            name,
            repeated(
                scaled(40),
                stored(name, "id AS a", "id AS b"),
                f -> f.selectExpr("(a + b) % 7 AS a", "(a * b) % 7 AS b")));
      case "selfjoin":
        spark.conf().set("spark.sql.constraintPropagation.enabled", false);
        return writing(
            name,
            repeated(
                10,
                stored(name, "id", "id AS v"),
                f ->
                    f.as("l")
                        .join(f.as("r"), "id")
                        .select(col("id"), col("l.v").plus(col("r.v")).as("v"))));
      case "nested":
        String struct = "struct(" + String.join(", ", numbered(scaled(100), "id AS f%d")) + ")";
        return writing(name, stored(name, numbered(30, struct + " AS s%d")));
      case "files":
        return writing(name, spark.read().text(separateFiles(scaled(2_000))));
      case "events":
        return () -> TaskFlood.run(spark, scaled(1_000_000));
      case "ddl":
        return () -> IntStream.range(0, scaled(30)).forEach(n -> createAlterAndDrop("ddl" + n));
      case "stream":
        return streaming(scaled(30));
      case "delta":
        return appending("appended", name);
      case "iceberg":
        return appending("lake.db.appended", name);
      default:
        throw new IllegalArgumentException("No workload is named " + name + "; there are " + NAMES);
    }
  }

  private void createAlterAndDrop(String table) {
    spark.sql("CREATE TABLE " + table + " (id long) USING parquet");
    spark.sql("ALTER TABLE " + table + " ADD COLUMNS (note string)");
    spark.sql("DROP TABLE " + table);
  }

  private SparkApp.Work streaming(int batches) {
    spark.range(0, batches, 1, batches).write().parquet("stream");
    return () ->
        spark
            .readStream()
            .schema("id long")
            .option("maxFilesPerTrigger", 1)
            .parquet("stream")
            .writeStream()
            .option("checkpointLocation", "stream-checkpoint")
            .trigger(Trigger.AvailableNow())
            .start("stream-out")
            .awaitTermination();
  }

  /** The first append loads the format's classes, and is not counted. */
  private SparkApp.Work appending(String table, String format) {
    Dataset<Row> rows = stored(format, "id", "id * 2 AS total");
    rows.writeTo(table).using(format).createOrReplace();
    rows.write().insertInto(table);
    return () -> IntStream.range(0, scaled(30)).forEach(n -> rows.write().insertInto(table));
  }

  private int scaled(int size) {
    return (int) (size * scale);
  }

  private Dataset<Row> stored(String name, String... columns) {
    spark.range(0, 10, 1, 1).selectExpr(columns).write().parquet(name);
    return spark.read().parquet(name);
  }

  private static SparkApp.Work writing(String name, Dataset<Row> frame) {
    return () -> frame.write().parquet(name + "-out");
  }

  private static String[] numbered(int count, String format) {
    return IntStream.range(0, count).mapToObj(n -> String.format(format, n)).toArray(String[]::new);
  }

  private static Dataset<Row> repeated(
      int times, Dataset<Row> start, UnaryOperator<Dataset<Row>> step) {
    Dataset<Row> frame = start;
    for (int n = 0; n < times; n++) {
      frame = step.apply(frame);
    }
    return frame;
  }

  private String[] separateFiles(int count) throws IOException {
    spark.conf().set("spark.sql.sources.parallelPartitionDiscovery.threshold", count + 1);
    String[] names = numbered(count, "drop/customer-%d.txt");
    Files.createDirectories(Paths.get("drop"));
    for (String name : names) {
      Files.writeString(Paths.get(name), "line\n");
    }
    return names;
  }
}
