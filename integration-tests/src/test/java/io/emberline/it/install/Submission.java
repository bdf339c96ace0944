package io.emberline.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.EventFile;
import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A {@code spark-submit} whose own class path lacks the jars that it is told to add. */
final class Submission {
  static final String AGENT = jar("emberline-spark");

  private final Path folder;
  private final List<String> classPath = new ArrayList<>(Jvm.classPath());
  private final List<String> options = new ArrayList<>();
  final Map<String, String> settings;

  Submission(Path folder) {
    this.folder = folder;
    settings = SparkApp.defaults(folder);
  }

  static String jar(String artifact) {
    return Jvm.classPath().stream()
        .filter(entry -> entry.matches(".*/" + artifact + "-\\d[^/]*\\.jar"))
        .findFirst()
        .orElseThrow();
  }

  Submission withJars(String... jars) {
    classPath.removeAll(List.of(jars));
    options.addAll(List.of("--jars", String.join(",", jars)));
    return this;
  }

  /** Takes the agent from a Maven repository that holds just its jar and its published POM. */
  Submission withAgentAsPackage() throws IOException {
    String version = System.getProperty("emberline.version");
    Path repository = folder.resolve("repository");
    Path release =
        Files.createDirectories(repository.resolve("io/emberline/emberline-spark/" + version));
    Files.copy(Paths.get(AGENT), release.resolve("emberline-spark-" + version + ".jar"));
    Files.copy(
        Jvm.PROJECT.resolve("agent/target/.flattened-pom.xml"),
        release.resolve("emberline-spark-" + version + ".pom"));
    Path ivy =
        Files.writeString(
            folder.resolve("ivy.xml"),
            "<ivysettings><settings defaultResolver='own'/><resolvers><ibiblio name='own' m2compatible='true' root='"
                + repository.toUri()
                + "'/></resolvers></ivysettings>");
    classPath.remove(AGENT);
    options.addAll(
        List.of(
            "--packages",
            "io.emberline:emberline-spark:" + version,
            "--conf",
            "spark.jars.ivySettings=" + ivy,
            "--conf",
            "spark.jars.ivy=" + folder.resolve("ivy")));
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
