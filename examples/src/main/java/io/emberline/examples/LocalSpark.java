package io.emberline.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Starts the embedded Spark that the examples run on, with the listener attached. */
final class LocalSpark {
  private LocalSpark() {}

  /** Returns a new folder for an example's data, which stays for you to look at. */
  static Path newFolder() throws IOException {
    return Files.createTempDirectory("emberline-example");
  }

  static SparkSession.Builder builder(String appName, Path folder) {
    return SparkSession.builder()
        .appName(appName)
        .master("local[2]")
        .config("spark.extraListeners", "io.emberline.agent.LineageListener")
        .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
        .config("spark.sql.shuffle.partitions", "4")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false");
  }
}
