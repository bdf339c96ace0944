package io.emberline.it.replay;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.emberline.it.harness.Replayed;
import io.emberline.it.harness.SparkApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The log of a small application: a write, one that fails, and a table made from the first. */
final class SampleLog {
  private static List<String> lines;

  private SampleLog() {}

  static synchronized List<String> lines() throws IOException {
    if (lines == null) {
      Path logs = Replayed.newFolder();
      SparkApp spark =
          Replayed.logging(
              logs, "spark.eventLog.compress", "false", "spark.eventLog.rolling.enabled", "false");
      Dataset<Row> orders = spark.read(spark.parquet("orders", spark.orders()));
      Dataset<Row> broken = orders.coalesce(1).selectExpr("raise_error('no such order') IS NULL x");
      assertThatThrownBy(() -> spark.parquet("broken", broken));
      orders.groupBy("region").count().write().saveAsTable("regions");
      spark.stop();
      try (Stream<Path> files = Files.list(logs)) {
        Path log =
            files.filter(file -> !file.toString().endsWith(".crc")).findFirst().orElseThrow();
        lines = List.copyOf(Files.readAllLines(log));
      }
    }
    return lines;
  }

  static String text() throws IOException {
    return String.join("\n", lines()) + "\n";
  }

  /** Returns the index of the first line that holds the text. */
  static int lineWith(String text) throws IOException {
    return lines()
        .indexOf(lines().stream().filter(line -> line.contains(text)).findFirst().orElseThrow());
  }
}
