package io.emberline.it.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.EventFile;
import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.SparkApp;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/replay.md as they stand there. */
class ReplayPageIT {
  private static final Pattern COMMANDS = Pattern.compile("(?s)```sh\n(.*?)```");

  @Test
  void commandsWork(@TempDir Path folder) throws Exception {
    Path logs = Files.createDirectory(folder.resolve("spark-logs"));
    Files.write(logs.resolve("app-1"), SampleLog.lines());
    Files.writeString(logs.resolve("app-2"), SampleLog.text().replace("local-", "other-"));
    SparkApp.stopRunning();
    String script =
        COMMANDS
            .matcher(Files.readString(Jvm.PROJECT.resolve("docs/replay.md")))
            .results()
            .map(block -> block.group(1))
            .filter(block -> !block.contains("integration-tests/measure"))
            .collect(Collectors.joining());
    Path output = folder.resolve("output");

    Process shell =
        new ProcessBuilder("bash", "-euo", "pipefail", "-c", tools(folder) + script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();

    assertThat(Jvm.finish(shell)).as(Files.readString(output)).isZero();
    assertThat(output)
        .content()
        .contains("[2/2]", "no such order", "regions")
        .doesNotContain(" INFO ");
    assertThat(new EventFile(folder.resolve("events.jsonl")).all().actions()).hasSize(6);
    assertThat(folder.resolve("report.html")).isNotEmptyFile();
  }

  /** Returns shell functions for the two programs, and puts the jar where the page has it. */
  private static String tools(Path folder) throws IOException {
    String version = System.getProperty("emberline.version");
    Path project = Jvm.PROJECT.toAbsolutePath();
    Path agent = project.resolve("agent/target/emberline-spark-" + version + ".jar");
    Files.copy(agent, folder.resolve("emberline-spark.jar"));
    List<String> spark = new ArrayList<>(Jvm.classPath());
    spark.removeIf(entry -> !entry.endsWith(".jar") || entry.contains("emberline-"));
    String java =
        "'"
            + Paths.get(System.getProperty("java.home"), "bin", "java")
            + "' "
            + String.join(" ", Jvm.SHORT_LIVED);
    return String.format(
        "spark-submit() { %s '@%s' -cp '%s' org.apache.spark.deploy.SparkSubmit \"$@\"; }%n"
            + "emberline() { %s -jar '%s' \"$@\"; }%n",
        java,
        project.resolve(".ci/config/spark-jvm.args"),
        String.join(File.pathSeparator, spark),
        java,
        project.resolve("cli/target/emberline-cli-" + version + ".jar"));
  }
}
