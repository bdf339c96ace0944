package io.emberline.it.harness;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Starts a main class in a JVM of its own, on the tests' class path. */
public final class Jvm {
  public static final Path PROJECT = Paths.get(System.getProperty("emberline.root", ".."));

  /** Starts faster, at the price of peak speed. */
  public static final List<String> SHORT_LIVED =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private Jvm() {}

  public static List<String> classPath() {
    String path =
        System.getProperty("surefire.test.class.path", System.getProperty("java.class.path"));
    return List.of(path.split(File.pathSeparator));
  }

  /** Finds an artifact's jar on the class path. */
  public static String jar(String artifact) {
    return classPath().stream()
        .filter(entry -> entry.matches(".*/" + artifact + "-\\d[^/]*\\.jar"))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Its output goes to the files {@code stdout} and {@code stderr} in {@code folder}.
   *
   * @param properties system properties, from which Spark takes its settings
   */
  public static Process start(
      Path folder, Map<String, String> properties, String mainClass, String... args)
      throws IOException {
    return start(folder, classPath(), properties, mainClass, args);
  }

  public static Process start(
      Path folder,
      List<String> classPath,
      Map<String, String> properties,
      String mainClass,
      String... args)
      throws IOException {
    return start(folder, classPath, SHORT_LIVED, properties, mainClass, List.of(args));
  }

  public static Process start(
      Path folder,
      List<String> classPath,
      List<String> jvmOptions,
      Map<String, String> properties,
      String mainClass,
      List<String> args)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + PROJECT.resolve(".ci/config/spark-jvm.args").toAbsolutePath());
    command.addAll(jvmOptions);
    properties.forEach((key, value) -> command.add("-D" + key + "=" + value));
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), mainClass));
    command.addAll(args);
    return new ProcessBuilder(command)
        .directory(Files.createDirectories(folder).toFile())
        .redirectOutput(folder.resolve("stdout").toFile())
        .redirectError(folder.resolve("stderr").toFile())
        .start();
  }

  /**
   * Returns the exit status. A process that outlives any sane limit is ended, and fails the test.
   */
  public static int finish(Process process) throws InterruptedException {
    if (!process.waitFor(5, TimeUnit.MINUTES)) {
      process.destroyForcibly();
      throw new AssertionError("the JVM did not exit");
    }
    return process.exitValue();
  }
}
