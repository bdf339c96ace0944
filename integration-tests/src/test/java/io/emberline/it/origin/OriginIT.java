package io.emberline.it.origin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.EventFile;
import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.OwnSchemas;
import io.emberline.it.harness.PySpark;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class OriginIT {
  @RegisterExtension final SparkApp spark = SparkApp.with();

  private int line;

  private <T> T onThisLine(T value) {
    line = new Throwable().getStackTrace()[1].getLineNumber();
    return value;
  }

  private static JsonNode origin(Run run) {
    OwnSchemas.check("EmberlineOriginRunFacet", run.runFacet("emberline_origin"));
    return run.runFacet("emberline_origin");
  }

  private static String place(Run run) {
    return origin(run).path("file").asText() + ":" + origin(run).path("line").asText();
  }

  @Test
  void writeNamesItsLineAndDescription() {
    Run run =
        spark
            .watch(
                () -> {
                  spark.session().sparkContext().setJobDescription("Save the orders");
                  onThisLine(spark.orders()).write().parquet(spark.path("orders"));
                  spark.session().sparkContext().setJobDescription(null);
                })
            .only();

    assertThat(place(run)).isEqualTo("OriginIT.java:" + line);
    assertThat(origin(run).get("description").asText()).isEqualTo("Save the orders");
  }

  @Test
  void rddJobNamesItsLine() {
    String orders = spark.parquet("orders", spark.orders());

    Run run = spark.watch(() -> onThisLine(spark.read(orders).javaRDD()).count()).only();

    assertThat(place(run)).isEqualTo("OriginIT.java:" + line);
    assertThat(origin(run).get("method").asText()).isEqualTo("count");
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "PYSPARK_ENV", matches = ".+")
  void pythonModuleInTheJarGivesWritesAndStatementsTheirLines(@TempDir Path folder)
      throws Exception {
    Path script = PySpark.script("origins.py");
    int status = Jvm.finish(PySpark.submit(folder, "origins.py"));

    assertThat(status).as(Files.readString(folder.resolve("output"))).isZero();
    Map<String, String> places = new HashMap<>();
    for (Run run : new EventFile(folder.resolve("events.jsonl")).all().actions()) {
      run.writes().keySet().forEach(name -> places.put(name.replaceAll(".*/", ""), place(run)));
    }
    Map<String, String> expected = new HashMap<>(Map.of("unnoted", ":"));
    List<String> lines = Files.readAllLines(script);
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).matches(".*\\)  # \\w+")) {
        expected.put(lines.get(i).replaceAll(".*# ", ""), script + ":" + (i + 1));
      }
    }
    assertThat(places).hasSize(6).isEqualTo(expected);
  }
}
