package io.emberline.it.stages;

import static io.emberline.it.stages.StagesFacet.id;
import static io.emberline.it.stages.StagesFacet.ids;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.it.harness.EventFile;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Executors in processes of their own, one of which dies in mid-shuffle. */
class ExecutorLossIT {
  @TempDir static Path folder;

  private static List<Run> runs;
  private static final List<JsonNode> SPARK_LOG = new ArrayList<>();

  @BeforeAll
  static void runOnCluster() throws Exception {
    Path log = Files.createDirectory(folder.resolve("log"));
    Map<String, String> settings = new HashMap<>(SparkApp.defaults(folder));
    settings.putAll(cluster(folder.resolve("spark-home")));
    settings.put("spark.sql.files.minPartitionNum", String.valueOf(ExecutorLossJob.PARTITIONS));
    settings.put("spark.eventLog.enabled", "true");
    settings.put("spark.eventLog.dir", log.toString());
    settings.put("spark.eventLog.compress", "false");
    settings.put("spark.eventLog.rolling.enabled", "false");

    int status =
        Jvm.finish(Jvm.start(folder, settings, ExecutorLossJob.class.getName(), folder.toString()));

    assertThat(status).as(Files.readString(folder.resolve("stderr"))).isZero();
    runs = new EventFile(folder.resolve("events.jsonl")).all().actions();
    ObjectMapper json = new ObjectMapper();
    for (String line : Files.readAllLines(Figures.dataFiles(log.toString()).iterator().next())) {
      SPARK_LOG.add(json.readTree(line));
    }
  }

  /** A worker wants a Spark installation; an empty one will do beside the tests' class path. */
  private static Map<String, String> cluster(Path home) throws IOException {
    Files.createDirectories(home.resolve("jars"));
    return Map.of(
        "spark.master", "local-cluster[2,1,512]",
        "spark.testing", "true",
        "spark.test.home", home.toString(),
        "spark.executorEnv.SPARK_SCALA_VERSION", "any",
        "spark.executor.extraClassPath", String.join(File.pathSeparator, Jvm.classPath()),
        "spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.executor.memory", "512m",
        "spark.scheduler.minRegisteredResourcesRatio", "1",
        "spark.locality.wait", "0",
        "spark.shuffle.io.maxRetries", "0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"static", "adaptive"})
  void statisticsCountRecomputedRowsOnce(String name) {
    String source = folder.resolve("source").toString();
    String out = folder.resolve(name).toString();

    assertThat(Paths.get(out + ".killed")).exists();
    assertThat(run(name).types()).containsExactly("START", "COMPLETE");
    assertThat(run(name).reads()).isEqualTo(Map.of(source, Figures.onDisk(source)));
    assertThat(run(name).writes()).isEqualTo(Map.of(out, Figures.onDisk(out)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"static", "adaptive"})
  void attemptsAndTasksAreThoseInSparksOwnLog(String name) {
    StagesFacet facet = new StagesFacet(run(name));

    for (JsonNode stage : facet.stages()) {
      long attempts =
          logged("SparkListenerStageSubmitted", "/Stage Info/Stage ID", stage)
              .filter(event -> event.get("Stage Info").has("Submission Time"))
              .count();
      long succeeded =
          logged("SparkListenerTaskEnd", "/Stage ID", stage)
              .filter(event -> event.at("/Task End Reason/Reason").asText().equals("Success"))
              .count();
      assertThat(stage.get("attempts").asLong()).isEqualTo(attempts);
      assertThat(stage.at("/tasks/succeeded").asLong()).isEqualTo(succeeded);
      assertThat(stage.get("status").asText()).isEqualTo("SUCCEEDED");
    }
    JsonNode result = facet.stage(1);
    assertThat(result.get("attempts").asInt()).isGreaterThanOrEqualTo(2);
    assertThat(result.at("/tasks/failed").asInt()).isGreaterThanOrEqualTo(2);
    assertThat(result.at("/output/rows").asInt()).isEqualTo(ExecutorLossJob.ROWS);
    assertThat(facet.stage(0).at("/shuffleWrite/rows").asInt()).isEqualTo(ExecutorLossJob.ROWS);
    assertThat(facet.json.get("shuffleCount").asInt()).isEqualTo(1);
    assertThat(facet.findingKinds()).containsOnlyOnce("EXECUTOR_LOST").doesNotContain("RETRIES");
    for (JsonNode slices : facet.json.findValues("busySlots")) {
      assertThat(slices).allMatch(mean -> mean.asDouble() <= facet.json.get("slots").asInt());
    }
  }

  @Test
  void lostOutputIsWrittenAgainByASecondAttempt() {
    StagesFacet facet = new StagesFacet(run("static"));

    assertThat(facet.outline()).containsExactly("REPARTITION(id)", "RESULT");
    assertThat(facet.stage(0).get("attempts").asInt()).isGreaterThanOrEqualTo(2);
  }

  @Test
  void adaptiveExecutionWritesItAgainUnderANewIdAndBothAreParents() {
    StagesFacet facet = new StagesFacet(run("adaptive"));

    assertThat(facet.outline()).containsExactly("REPARTITION(id)", "RESULT", "REPARTITION(id)");
    assertThat(ids(facet.stage(1).get("parents")))
        .containsExactly(id(facet.stage(0)), id(facet.stage(2)));
    assertThat(facet.stage(2).get("repeats").asInt()).isEqualTo(id(facet.stage(0)));
  }

  private static Run run(String name) {
    return runs.stream()
        .filter(run -> run.writes().containsKey(folder.resolve(name).toString()))
        .findFirst()
        .orElseThrow();
  }

  private static Stream<JsonNode> logged(String type, String idField, JsonNode stage) {
    return SPARK_LOG.stream()
        .filter(event -> event.get("Event").asText().equals(type))
        .filter(event -> event.at(idField).asInt() == id(stage));
  }
}
