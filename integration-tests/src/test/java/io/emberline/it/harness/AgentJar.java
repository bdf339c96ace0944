package io.emberline.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;

/** The built agent, in the forms that {@code spark-submit} takes. */
public final class AgentJar {
  public static final String PATH = Jvm.jar("emberline-spark");

  private AgentJar() {}

  /**
   * Makes a Maven repository that holds just the jar and its published POM, and returns the options
   * that take the agent from there.
   */
  public static List<String> asPackage(Path folder) throws IOException {
    String version = System.getProperty("emberline.version");
    Path repository = folder.resolve("repository");
    Path release =
        Files.createDirectories(repository.resolve("io/emberline/emberline-spark/" + version));
    Files.copy(Paths.get(PATH), release.resolve("emberline-spark-" + version + ".jar"));
    Files.copy(
        Jvm.PROJECT.resolve("agent/target/.flattened-pom.xml"),
        release.resolve("emberline-spark-" + version + ".pom"));
    Path ivy =
        Files.writeString(
            folder.resolve("ivy.xml"),
            "<ivysettings><settings defaultResolver='own'/><resolvers><ibiblio name='own' m2compatible='true' root='"
                + repository.toUri()
                + "'/></resolvers></ivysettings>");
    return List.of(
        "--packages",
        "io.emberline:emberline-spark:" + version,
        "--conf",
        "spark.jars.ivySettings=" + ivy,
        "--conf",
        "spark.jars.ivy=" + folder.resolve("ivy"));
  }
}
