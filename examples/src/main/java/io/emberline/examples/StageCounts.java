package io.emberline.examples;

import static org.apache.spark.sql.functions.col;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Four queries whose stages can be counted by eye: each shuffle ends one stage. */
public final class StageCounts {
  private StageCounts() {}

  public static void main(String[] args) throws IOException {
    Path folder = LocalSpark.newFolder();
    String source = folder.resolve("orders").toString();
    try (SparkSession spark = LocalSpark.builder("Stage Counts", folder).getOrCreate()) {
      spark
          .range(0, 10_000, 1, 2)
          .selectExpr("id", "id % 50 AS customer", "id % 4 AS region", "id % 3 AS status")
          .write()
          .parquet(source);
      Dataset<Row> orders = spark.read().parquet(source);

      // 2 stages: one shuffle brings each region's rows together.
      orders.groupBy("region").count().write().parquet(folder.resolve("regions").toString());

      // 3 stages: partitions by status are of no use to a grouping by region.
      orders.repartition(col("status")).groupBy("region").count().collectAsList();

      // 3 stages and a sample, from which the sort chooses its ranges.
      orders.groupBy("customer").count().orderBy("count").collectAsList();

      // 2 stages: each task keeps its top five, and the driver merges them.
      orders.groupBy("customer").count().orderBy("count").limit(5).collectAsList();
    }
  }
}
