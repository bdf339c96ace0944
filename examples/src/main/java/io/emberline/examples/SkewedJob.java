package io.emberline.examples;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;

/**
 * One customer placed nine orders in ten, so one task does nearly all the work while the other slot
 * stands idle. The last run's event has a {@code SKEW} finding that names the partition and the
 * key.
 */
public final class SkewedJob {
  private SkewedJob() {}

  public static void main(String[] args) throws IOException {
    Path folder = LocalSpark.newFolder();
    String orders = folder.resolve("orders").toString();
    try (SparkSession spark =
        LocalSpark.builder("Skewed Job", folder)
            // So little data would otherwise be merged into a single partition.
            .config("spark.sql.adaptive.coalescePartitions.enabled", "false")
            .getOrCreate()) {
      spark
          .range(0, 8_000, 1, 4)
          .selectExpr("id", "if(id % 10 = 0, id, 0) AS customer")
          .write()
          .parquet(orders);

      UserDefinedFunction score = udf((UDF1<Long, Long>) SkewedJob::score, DataTypes.LongType);
      spark
          .read()
          .parquet(orders)
          .repartition(col("customer"))
          .withColumn("score", score.apply(col("id")))
          .write()
          .parquet(folder.resolve("scored").toString());
    }
  }

  /** Stands for a millisecond of real work on each row. */
  private static long score(long order) throws InterruptedException {
    Thread.sleep(1);
    return order % 100;
  }
}
