package io.emberline.it.stages;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.OwnSchemas;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the pages on slow jobs and on sizing, on the events of a skewed job. */
class TaskPagesIT {
  private static final Pattern COMMANDS = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);

  @RegisterExtension static SparkApp spark = SparkApp.with("spark.master", "local[4]");

  @TempDir Path folder;

  @Test
  void commandsShowTheFindingTheCostAndTheForecast() throws Exception {
    spark
        .session()
        .range(0, 80, 1, 4)
        .selectExpr("if(id < 70, 0, id) customer")
        .repartition(4, col("customer"))
        .selectExpr("customer", "reflect('java.lang.Thread', 'sleep', 110L) score")
        .write()
        .parquet(spark.path("scored"));
    Path events = spark.eventFile();
    Runs runs = spark.stop();
    Files.copy(events, folder.resolve("events.jsonl"));

    JsonNode usage = runs.application().runFacet("emberline_usage");
    OwnSchemas.check("1-0-0/EmberlineUsageRunFacet", usage);
    assertThat(usage.get("taskMillis").asLong())
        .isBetween(80 * 110L, usage.get("slotMillis").asLong());
    assertThat(usage.get("forecast").findValuesAsText("slots"))
        .containsExactly("1", "2", "4", "8", "16");
    assertThat(usage.get("floorMillis").asLong()).isGreaterThan(70 * 110);
    assertThat(commandsOf("slow-jobs.md")).contains("SKEW", "frequent or null value of customer");
    assertThat(folder.resolve("report.html")).isNotEmptyFile();
    assertThat(commandsOf("sizing.md"))
        .contains("core-hours", "At 0.05", "Twice the executors (8 slots) would not help");
  }

  /** Returns what they print, with each run of white space as one space. */
  private String commandsOf(String page) throws IOException, InterruptedException {
    Matcher blocks = COMMANDS.matcher(Files.readString(Jvm.PROJECT.resolve("docs").resolve(page)));
    String script = blocks.results().map(block -> block.group(1)).collect(Collectors.joining());
    Path output = folder.resolve(page + ".out");
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-euo", "pipefail", "-c", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    shell
        .environment()
        .merge(
            "PATH",
            Jvm.PROJECT.resolve("cli/target").toAbsolutePath().toString(),
            (path, cli) -> cli + File.pathSeparator + path);

    int status = Jvm.finish(shell.start());

    assertThat(status).as(Files.readString(output)).isZero();
    return Files.readString(output).replaceAll("\\s+", " ");
  }
}
