package io.emberline.it.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Starts a script of the tests in {@code PYSPARK_ENV}, a Python environment that holds PySpark. */
public final class PySpark {
  private PySpark() {}

  public static Path script(String name) {
    return Jvm.PROJECT.resolve("integration-tests/src/test/python").resolve(name).toAbsolutePath();
  }

  public static Process submit(Path folder, String script) throws IOException {
    List<String> command = new ArrayList<>(List.of(bin() + "/spark-submit"));
    command.addAll(options(folder));
    command.addAll(List.of("--py-files", AgentJar.PATH, script(script).toString()));
    return in(folder, command).start();
  }

  /** Runs it as {@code python job.py}, so that the JVM is Python's child. */
  public static Process python(Path folder, String script, String argument) throws IOException {
    ProcessBuilder python =
        in(folder, List.of(bin() + "/python", script(script).toString(), argument));
    python.environment().put("PYTHONPATH", AgentJar.PATH);
    python
        .environment()
        .put("PYSPARK_SUBMIT_ARGS", "'" + String.join("' '", options(folder)) + "' pyspark-shell");
    return python.start();
  }

  private static List<String> options(Path folder) {
    List<String> options = new ArrayList<>(List.of("--jars", AgentJar.PATH));
    options.addAll(List.of("--driver-java-options", String.join(" ", Jvm.SHORT_LIVED)));
    SparkApp.defaults(folder)
        .forEach((key, value) -> options.addAll(List.of("--conf", key + "=" + value)));
    return options;
  }

  /** Its output goes to the file {@code output} in the folder. */
  private static ProcessBuilder in(Path folder, List<String> command) {
    ProcessBuilder process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("output").toFile());
    process.environment().put("PATH", bin() + ":" + System.getenv("PATH"));
    return process;
  }

  private static Path bin() {
    return Paths.get(System.getenv("PYSPARK_ENV"), "bin");
  }
}
