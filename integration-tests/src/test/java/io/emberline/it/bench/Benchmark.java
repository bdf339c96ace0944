package io.emberline.it.bench;

import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.ReferenceAgent;
import io.emberline.it.harness.SparkApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Runs the same workloads under Emberline and openlineage-spark, each in a fresh driver. */
public final class Benchmark {
  private static final String ROW = "%-10s%-20s%10s%10s%11s%15s%14s%16s%n";

  private Benchmark() {}

  /** Takes {@code --scale=N}, {@code --heap=SIZE}, {@code --alone} and the workloads' names. */
  public static void main(String[] args) throws Exception {
    Map<String, String> options = new HashMap<>(Map.of("scale", "1", "heap", "2g"));
    List<String> workloads = new ArrayList<>();
    for (String arg : args) {
      String[] option = arg.split("=", 2);
      if (arg.startsWith("--")) {
        options.put(option[0].substring(2), option[option.length - 1]);
      } else {
        workloads.add(arg);
      }
    }
    workloads = workloads.isEmpty() ? Workloads.NAMES : workloads;
    System.out.printf(
        ROW,
        "",
        "",
        "CPU ms",
        "alloc MB",
        "events KB",
        "elsewhere: ms",
        "and alloc MB",
        "user's thread");
    // A lake's extensions change what an agent does with other jobs too.
    for (List<String> group :
        workloads.stream().collect(Collectors.partitioningBy(Workloads.LAKES::contains)).values()) {
      if (!group.isEmpty()) {
        measure("emberline", SparkApp.LISTENER, options, group);
      }
      if (!group.isEmpty() && !options.containsKey("alone")) {
        measure("openlineage-spark", ReferenceAgent.LISTENER, options, group);
      }
    }
  }

  private static void measure(
      String agent, String listener, Map<String, String> options, List<String> workloads)
      throws Exception {
    Path folder = Files.createTempDirectory(Paths.get("target"), "bench").toAbsolutePath();
    Map<String, String> settings = SparkApp.defaults(folder);
    String stopwatch = Stopwatch.class.getName();
    settings.put("spark.extraListeners", String.join(",", stopwatch, listener, stopwatch));
    settings.put("spark.buffer.pageSize", "256k"); // or the joins of selfjoin fill a small heap
    if (Workloads.LAKES.containsAll(workloads)) {
      settings.putAll(Workloads.LAKE_SETTINGS);
    }
    List<String> classPath = new ArrayList<>(Jvm.classPath());
    if (!listener.equals(SparkApp.LISTENER)) {
      classPath.add(ReferenceAgent.JAR.toString());
    }
    List<String> arguments = new ArrayList<>(List.of(options.get("scale")));
    arguments.addAll(workloads);

    List<String> jvmOptions =
        List.of(
            "-Xmx" + options.get("heap"),
            "-Xss8m",
            "-XX:FlightRecorderOptions=stackdepth=256",
            "-XX:TLABSize=256k",
            "-XX:-ResizeTLAB");
    Process driver =
        Jvm.start(folder, classPath, jvmOptions, settings, Measurer.class.getName(), arguments);
    if (!driver.waitFor(
        (long) (480 * Math.max(1, Double.parseDouble(options.get("scale")))), TimeUnit.SECONDS)) {
      driver.destroyForcibly();
    }
    int status = driver.waitFor();

    for (String line : Files.readAllLines(folder.resolve("stdout"))) {
      String[] cells = line.split(" ");
      if (cells.length == 7) {
        List<String> row = new ArrayList<>(List.of(cells));
        row.add(1, agent);
        System.out.printf(ROW, row.toArray());
      }
    }
    if (status != 0) {
      System.out.println(agent + " did not finish: see " + folder.resolve("stderr"));
    }
  }
}
