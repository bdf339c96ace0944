package io.emberline.it.bench;

import com.sun.management.OperatingSystemMXBean;
import io.emberline.agent.Replay;
import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.SparkApp;
import java.io.InputStream;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.ReplayListenerBus;
import org.apache.spark.sql.SparkSession;

/**
 * Replays a log of 1 GB in a heap of 1 GB, beside Spark's own replay into a listener that does
 * nothing. It exits 1 if Emberline takes over one and a half times as long.
 */
public final class ReplayBenchmark {
  private static final double LIMIT = 1.5;
  private static final long LOG_BYTES = 1L << 30;
  private static final Pattern IDS =
      Pattern.compile(
          "\"(?:(?:Job|Stage|Task|RDD) ID|(?:rootE|e)xecutionId)\":\\d+"
              + "|\"spark\\.sql\\.execution(?:\\.root)?\\.id\":\"\\d+"
              + "|\"(?:Stage|Parent) IDs\":\\[[\\d,]+|Time\":\\d{13}|\"time\":\\d{13}");
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private ReplayBenchmark() {}

  /** Takes the number of tasks in a stage, 200 by default. */
  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory(Paths.get("target"), "replay").toAbsolutePath();
    Path log = folder.resolve("large-log");
    long queries = repeat(record(folder, args.length > 0 ? Integer.parseInt(args[0]) : 200), log);
    double[] spark = measure(folder, "spark", log);
    double[] own = measure(folder, "emberline", log);
    Files.delete(log);
    try (Stream<String> events = Files.lines(folder.resolve("events.jsonl"))) {
      if (events.filter(event -> event.contains("emberline_stages\"")).count() != queries) {
        throw new AssertionError("the replay did not give a run for each query");
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%d queries%n%-20s%10s%10s%n%-20s%10.1f%10.1f%n%-20s%10.1f%10.1f%n%-20s%10.2f%10.2f%n",
        queries,
        "",
        "wall s",
        "CPU s",
        "ReplayListenerBus",
        spark[0],
        spark[1],
        "Emberline",
        own[0],
        own[1],
        "ratio",
        own[0] / spark[0],
        own[1] / spark[1]);
    System.exit(own[0] > LIMIT * spark[0] ? 1 : 0);
  }

  /** Returns the log of an application whose last action joins, groups and writes. */
  private static List<String> record(Path folder, int tasks) throws Exception {
    Path logs = Files.createDirectory(folder.resolve("logs"));
    SparkSession.Builder builder = SparkSession.builder();
    SparkApp.defaults(folder).forEach(builder::config);
    SparkSession spark =
        builder
            .config("spark.extraListeners", "")
            .config("spark.eventLog.enabled", true)
            .config("spark.eventLog.dir", logs.toString())
            .config("spark.eventLog.compress", false)
            .config("spark.eventLog.rolling.enabled", false)
            .config("spark.sql.shuffle.partitions", tasks)
            .config("spark.sql.autoBroadcastJoinThreshold", -1)
            .config("spark.sql.adaptive.coalescePartitions.enabled", false)
            .getOrCreate();
    String orders = folder.resolve("orders").toString();
    spark.range(10_000).selectExpr("id", "id % 1000 customer").write().parquet(orders);
    spark
        .read()
        .schema("id long, customer long")
        .parquet(orders)
        .join(spark.range(1000).toDF("customer"), "customer")
        .selectExpr("id % 500 shard")
        .groupBy("shard")
        .count()
        .write()
        .parquet(folder.resolve("counts").toString());
    spark.stop();
    try (Stream<Path> files = Files.list(logs)) {
      return Files.readAllLines(
          files.filter(file -> !file.toString().endsWith(".crc")).findFirst().orElseThrow());
    }
  }

  /** Repeats the last action under new ids and times until the log is full; returns how often. */
  private static long repeat(List<String> lines, Path log) throws Exception {
    List<String> starts =
        lines.stream()
            .filter(line -> line.contains("SQLExecutionStart"))
            .collect(Collectors.toList());
    String head = String.join("\n", lines.subList(0, lines.indexOf(starts.get(0)))) + "\n";
    int from = lines.indexOf(starts.get(starts.size() - 1));
    String action = String.join("\n", lines.subList(from, lines.size() - 1)) + "\n";
    long copies = LOG_BYTES / action.length() + 1;
    try (Writer out = Files.newBufferedWriter(log)) {
      out.write(head);
      for (long copy = 0; copy < copies; copy++) {
        out.write(shifted(action, copy * 60_000));
      }
    }
    return copies;
  }

  private static String shifted(String events, long by) {
    return IDS.matcher(events)
        .replaceAll(
            field ->
                NUMBER
                    .matcher(field.group())
                    .replaceAll(number -> Long.toString(Long.parseLong(number.group()) + by)));
  }

  /** Returns the seconds from the start of a fresh JVM to its end, and its CPU seconds. */
  private static double[] measure(Path folder, String reader, Path log) throws Exception {
    Map<String, String> settings = SparkApp.defaults(folder);
    List<String> arguments = List.of(reader, log.toString());
    Process process =
        Jvm.start(
            folder, Jvm.classPath(), List.of("-Xmx1g"), settings, Child.class.getName(), arguments);
    if (process.waitFor() != 0) {
      throw new AssertionError(reader + " did not finish: see " + folder.resolve("stderr"));
    }
    String[] millis = Files.readString(folder.resolve("stdout")).strip().split(" ", 2);
    return new double[] {Long.parseLong(millis[0]) / 1e3, Long.parseLong(millis[1]) / 1e3};
  }

  /** Reads the log in one of the two ways. */
  public static final class Child {
    private Child() {}

    public static void main(String[] args) throws Exception {
      if (args[0].equals("emberline")) {
        Replay.main(new String[] {args[1]});
      } else {
        ReplayListenerBus bus = new ReplayListenerBus();
        bus.addListener(new SparkFirehoseListener());
        try (InputStream log = Files.newInputStream(Paths.get(args[1]))) {
          if (!bus.replay(log, args[1], false, line -> true)) {
            throw new AssertionError("Spark could not read the log");
          }
        }
      }
      long cpuNanos =
          ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
              .getProcessCpuTime();
      System.out.println(
          ManagementFactory.getRuntimeMXBean().getUptime() + " " + cpuNanos / 1_000_000);
    }
  }
}
