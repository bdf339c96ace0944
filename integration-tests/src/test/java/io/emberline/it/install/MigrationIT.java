package io.emberline.it.install;

import static io.emberline.it.harness.Figures.onDisk;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.ReferenceAgent;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both agents in one driver, as while a team migrates; ours comes from {@code --jars}. */
class MigrationIT {
  @TempDir Path folder;

  /** A few writes whose jobs and datasets both agents must name alike. */
  public static final class Driver {
    public static void main(String[] args) {
      SparkSession spark = SparkSession.builder().getOrCreate();
      spark.range(0, 10, 1, 1).write().parquet("numbers/day=1");
      Dataset<Row> numbers = spark.read().parquet("numbers/day=1");
      numbers.groupBy("id").count().write().parquet("counted");
      numbers.write().saveAsTable("kept");
      spark.stop();
    }
  }

  @Test
  void bothAgentsReportTheSameJobsAndDatasets() throws Exception {
    Submission submission =
        new Submission(folder).withJars(Submission.AGENT, ReferenceAgent.JAR.toString());
    submission.settings.put(
        "spark.extraListeners", ReferenceAgent.LISTENER + "," + SparkApp.LISTENER);

    Map<Boolean, List<JsonNode>> byProducer =
        submission.run(Driver.class).events().stream()
            .collect(
                Collectors.partitioningBy(
                    event -> event.get("producer").asText().contains("emberline")));
    Runs ours = new Runs(byProducer.get(true));
    String counted = folder.toRealPath().resolve("counted").toString();
    assertThat(ours.actions()).hasSize(3);
    assertThat(ours.actions().get(1).writes()).isEqualTo(Map.of(counted, onDisk(counted)));
    assertThat(edges(byProducer.get(false))).containsAll(edges(ours.events()));
  }

  private static Set<String> edges(List<JsonNode> events) {
    Set<String> edges = new TreeSet<>();
    for (JsonNode event : events) {
      for (String side : List.of("inputs", "outputs")) {
        event
            .path(side)
            .forEach(
                dataset ->
                    edges.add(
                        event.at("/job/name")
                            + side
                            + dataset.get("namespace")
                            + dataset.get("name")));
      }
    }
    return edges;
  }
}
