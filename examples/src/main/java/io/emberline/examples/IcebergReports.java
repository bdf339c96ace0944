package io.emberline.examples;

import static org.apache.spark.sql.functions.col;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/**
 * Saves Parquet as an Iceberg table, filters it into a second one and appends to that. The last two
 * COMPLETE events carry an {@code icebergScanReport} and an {@code icebergCommitReport}.
 */
public final class IcebergReports {
  private IcebergReports() {}

  public static void main(String[] args) throws IOException {
    Path folder = LocalSpark.newFolder();
    String readings = folder.resolve("readings").toString();
    try (SparkSession spark =
        LocalSpark.builder("Iceberg Reports", folder)
            .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.lake.type", "hadoop")
            .config("spark.sql.catalog.lake.warehouse", folder.resolve("lake").toString())
            // Iceberg 1.7's vectorized reader can crash the JVM.
            .config("spark.sql.iceberg.vectorization.enabled", "false")
            .getOrCreate()) {
      spark
          .range(0, 30_000, 1, 3)
          .selectExpr(
              "id % 500 AS well", "int(1980 + id / 1000) AS year", "pmod(hash(id), 900) AS barrels")
          .write()
          .parquet(readings);

      spark.read().parquet(readings).write().format("iceberg").saveAsTable("lake.oil.wells");
      spark
          .table("lake.oil.wells")
          .filter(col("year").lt(1990))
          .write()
          .format("iceberg")
          .saveAsTable("lake.oil.early");
      spark
          .table("lake.oil.wells")
          .filter(col("year").between(1990, 1991))
          .write()
          .insertInto("lake.oil.early");
    }
  }
}
