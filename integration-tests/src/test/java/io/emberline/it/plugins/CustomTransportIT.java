package io.emberline.it.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.it.harness.SparkApp;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The shaded jar with the example plug-in, which was compiled against the unshaded library. */
class CustomTransportIT {
  @RegisterExtension
  final SparkApp spark =
      SparkApp.with(
          "spark.openlineage.transport.type", "transform",
          "spark.openlineage.transport.location", "",
          "spark.openlineage.transport.transformerClass",
              "io.emberline.examples.transport.EndingsOnly",
          "spark.openlineage.transport.transport.type", "folder",
          "spark.openlineage.transport.transport.path", "$HOME/lineage",
          "spark.emberline.shutdown.timeout", "60s");

  @Test
  void eventsPassTheTransformerAndReachTheTransport() throws IOException {
    assertThatThrownBy(() -> Class.forName("io.openlineage.client.transports.TransportBuilder"))
        .isInstanceOf(ClassNotFoundException.class);
    File folder = spark.home().resolve("lineage").toFile();

    spark.parquet("orders", spark.orders());
    SparkApp.stopRunning();
    // The application's ending waits a moment for the program to fail.
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                folder.list().length > 1
                    && Arrays.stream(folder.listFiles()).allMatch(file -> file.length() > 0));

    assertThat(folder.list()).hasSize(2).allMatch(name -> name.endsWith("-COMPLETE.json"));
    List<Long> rows = new ArrayList<>();
    for (File file : folder.listFiles()) {
      for (JsonNode output : new ObjectMapper().readTree(file).path("outputs")) {
        rows.add(output.at("/outputFacets/outputStatistics/rowCount").asLong());
      }
    }
    assertThat(rows).containsExactly(1000L);
  }
}
