package io.emberline.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.AgentJar;
import io.emberline.it.harness.EventFile;
import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A {@code spark-submit} whose own class path lacks the jars that it is told to add. */
final class Submission {
  static final String AGENT = AgentJar.PATH;

  private final Path folder;
  private final List<String> classPath = new ArrayList<>(Jvm.classPath());
  private final List<String> options = new ArrayList<>();
  final Map<String, String> settings;

  Submission(Path folder) {
    this.folder = folder;
    settings = SparkApp.defaults(folder);
  }

  Submission withJars(String... jars) {
    classPath.removeAll(List.of(jars));
    options.addAll(List.of("--jars", String.join(",", jars)));
    return this;
  }

  /** Takes the agent from a Maven repository that holds just its jar and its published POM. */
  Submission withAgentAsPackage() throws IOException {
    classPath.remove(AGENT);
    options.addAll(AgentJar.asPackage(folder));
    return this;
  }

  Runs run(Class<?> driver) throws Exception {
    SparkApp.stopRunning();
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of("--class", driver.getName(), "spark-internal"));
    int status =
        Jvm.finish(
            Jvm.start(
                folder,
                classPath,
                Jvm.SHORT_LIVED,
                settings,
                "org.apache.spark.deploy.SparkSubmit",
                arguments));
    assertThat(status).as(Files.readString(folder.resolve("stderr"))).isZero();
    return new EventFile(folder.resolve("events.jsonl")).all();
  }
}
