package io.emberline.examples;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Generates flights, keeps the short ones and saves them as a table: two runs, four events. */
public final class Flights {
  private Flights() {}

  public static void main(String[] args) throws IOException {
    Path folder = LocalSpark.newFolder();
    String flights = folder.resolve("flights").toString();
    try (SparkSession spark = LocalSpark.builder("Short Flights", folder).getOrCreate()) {
      spark
          .range(0, 100_000, 1, 4)
          .selectExpr(
              "id AS flight",
              "element_at(array('AMS', 'CDG', 'LHR', 'OSL'), int(id % 4) + 1) AS origin",
              "50 + pmod(hash(id), 2000) AS distance")
          .write()
          .parquet(flights);

      spark.read().parquet(flights).filter("distance < 150").write().saveAsTable("short_flights");
    }
  }
}
