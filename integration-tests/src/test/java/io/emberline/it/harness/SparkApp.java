package io.emberline.it.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A real Spark with the built jar attached, writing events to a file. Test classes that ask for the
 * same settings share one context; other settings restart it.
 */
public final class SparkApp implements BeforeEachCallback, AfterEachCallback {
  public static final String LISTENER = "io.emberline.agent.LineageListener";

  private static final Duration PATIENCE = Duration.ofSeconds(45);
  private static final Path ROOT = newRoot();
  private static final AtomicInteger FOLDERS = new AtomicInteger();
  private static Running running;

  private final Map<String, String> settings;
  private final Map<String, String> changed = new HashMap<>();
  private Path folder;

  private static final class Running {
    Map<String, String> settings;
    SparkSession session;
    EventFile events;
    Path home;
    Dataset<Row> marker;
    boolean isSilent;
  }

  private SparkApp(Map<String, String> settings) {
    this.settings = settings;
  }

  /** Takes keys and values in turn. In a value, {@code $HOME} is a folder of that context's own. */
  public static SparkApp with(String... keysAndValues) {
    return new SparkApp(pairs(keysAndValues));
  }

  private static Map<String, String> pairs(String... keysAndValues) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      pairs.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return pairs;
  }

  private static Path newRoot() {
    try {
      return Files.createTempDirectory(Files.createDirectories(Paths.get("target")), "spark")
          .toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the settings of a small, quiet Spark whose agent writes to {@code home}. */
  public static Map<String, String> defaults(Path home) {
    return pairs(
        "spark.master", "local[2,2]",
        "spark.app.name", "Test App",
        "spark.ui.enabled", "false",
        "spark.driver.host", "127.0.0.1",
        "spark.driver.bindAddress", "127.0.0.1",
        "spark.sql.shuffle.partitions", "4",
        "spark.sql.warehouse.dir", home.resolve("warehouse").toString(),
        "spark.extraListeners", LISTENER,
        "spark.emberline.spool.dir", home.resolve("spool").toString(),
        "spark.openlineage.transport.type", "file",
        "spark.openlineage.transport.location", home.resolve("events.jsonl").toString());
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    folder = null;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (running != null) {
      changed.forEach(
          (key, value) -> {
            if (value == null) {
              running.session.conf().unset(key);
            } else {
              running.session.conf().set(key, value);
            }
          });
    }
    changed.clear();
  }

  public SparkSession session() {
    if (running == null || !running.settings.equals(settings)) {
      stopRunning();
      Running next = new Running();
      next.settings = settings;
      next.home = ROOT.resolve("app" + FOLDERS.incrementAndGet());
      next.events = new EventFile(next.home.resolve("events.jsonl"));
      SparkSession.Builder builder = SparkSession.builder();
      defaults(next.home).forEach(builder::config);
      builder.config("spark.emberline.ending.wait", "0s"); // this JVM goes on
      settings.forEach(
          (key, value) -> builder.config(key, value.replace("$HOME", next.home.toString())));
      next.session = builder.getOrCreate();
      running = next;
    }
    return running.session;
  }

  /** Stops whichever context runs, for a test that starts a Spark in another way. */
  public static void stopRunning() {
    if (running != null) {
      running.session.stop();
      running = null;
      SparkSession.clearActiveSession();
      SparkSession.clearDefaultSession();
    }
  }

  /** Stops Spark, and returns all runs of the application, its own included. */
  public Runs stop() {
    session();
    EventFile events = running.events;
    stopRunning();
    // The application's ending is sent by another thread.
    awaitOften(
        () ->
            events.all().events().isEmpty()
                || events.all().application().startAndEnding().size() > 1);
    return events.all();
  }

  /** Returns the events that the work caused, once they have all been written. */
  public Runs watch(Work work) {
    drain();
    try {
      work.run();
    } catch (Exception e) {
      throw new AssertionError("the Spark job itself failed", e);
    }
    return drain();
  }

  /** Like {@link #watch}, for work that must fail. */
  public Runs watchFailing(Work work) {
    drain();
    assertThatThrownBy(work::run, "the job was meant to fail");
    return drain();
  }

  /** Returns the events since the last call, with those that waited for a look-up. */
  public Runs drain() {
    List<JsonNode> events = new ArrayList<>(drainWithoutLookups().events());
    long handled = -1;
    while (LookupThreads.areBusy() || LookupThreads.cpuNanos() != handled) {
      awaitOften(() -> !LookupThreads.areBusy());
      handled = LookupThreads.cpuNanos();
      if (handled == 0) {
        break;
      }
      events.addAll(drainWithoutLookups().events());
    }
    return new Runs(events);
  }

  private static void awaitOften(Callable<Boolean> condition) {
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .pollInSameThread()
        .until(condition);
  }

  /** Returns the events that were sent at once. An action that runs no job marks their end. */
  public Runs drainWithoutLookups() {
    session();
    Running app = running;
    if (app.marker == null) {
      Path empty = app.home.resolve(EventFile.MARKER);
      empty.toFile().mkdirs();
      app.marker = app.session.read().schema("x int").csv(empty.toString()).limit(0);
    }
    assertThat(app.isSilent).as("the agent has already failed to report").isFalse();
    app.isSilent = true;
    app.marker.collectAsList();
    List<JsonNode> events = new ArrayList<>();
    awaitOften(() -> app.events.readUpToMarker(events));
    app.isSilent = false;
    return new Runs(events);
  }

  /** Runs a streaming query over all that its sources hold now. */
  public void stream(DataStreamWriter<Row> writer) throws Exception {
    writer
        .option("checkpointLocation", path("checkpoint"))
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
  }

  /** The folder that {@code $HOME} stands for. */
  public Path home() {
    session();
    return running.home;
  }

  public Path eventFile() {
    return home().resolve("events.jsonl");
  }

  /** Returns a path in a folder of this test's own. */
  public String path(String name) {
    if (folder == null) {
      folder = ROOT.resolve("test" + FOLDERS.incrementAndGet());
      folder.toFile().mkdirs();
    }
    return folder.resolve(name).toString();
  }

  /** Returns where a managed table of the default database lies. */
  public String tablePath(String table) {
    return home().resolve("warehouse").resolve(table).toString();
  }

  /** Changes a SQL setting until the test ends. */
  public void set(String key, Object value) {
    if (!changed.containsKey(key)) {
      changed.put(key, session().conf().getAll().contains(key) ? session().conf().get(key) : null);
    }
    session().conf().set(key, value.toString());
  }

  public Dataset<Row> sql(String statement) {
    return session().sql(statement);
  }

  public Dataset<Row> read(String... paths) {
    return session().read().parquet(paths);
  }

  /** Saves a frame as Parquet in this test's folder, and returns its path. */
  public String parquet(String name, Dataset<?> frame, String... partitionBy) {
    frame.write().partitionBy(partitionBy).parquet(path(name));
    return path(name);
  }

  /** Returns 1,000 orders in two partitions. */
  public Dataset<Row> orders() {
    return orders(1000, 2);
  }

  public Dataset<Row> orders(int rows, int partitions) {
    return session()
        .range(0, rows, 1, partitions)
        .selectExpr(
            "id",
            "id % 50 customer",
            "concat('r', id % 4) region",
            "concat('s', id % 3) status",
            "id * 2 profit");
  }

  public Dataset<Row> customers() {
    return session().range(0, 50, 1, 1).selectExpr("id", "concat('name', id) name", "id % 5 tier");
  }

  @Override
  public String toString() {
    return settings.toString();
  }

  /** A piece of a Spark job. */
  public interface Work {
    void run() throws Exception;
  }
}
