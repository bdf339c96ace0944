package io.emberline.agent.internal.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.agent.internal.SparkConnectors;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.input.capture.EventCapture;
import io.emberline.agent.internal.input.capture.EventFeed;
import io.emberline.agent.internal.input.capture.ExecutionEnded;
import io.emberline.agent.internal.input.capture.ExecutionPlace;
import io.emberline.agent.internal.input.capture.ExecutionStarted;
import io.emberline.agent.internal.input.capture.Snapshot;
import io.emberline.agent.internal.runs.lookups.LookupPool;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Records what a real Spark posts for a few actions, and replays it in every order Spark allows.
 */
class RunTrackerPropertyTest {
  private static final Settings SETTINGS = Settings.empty();
  private static final Duration GRACE = Duration.ofMinutes(1);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<Recorded> ACTIONS = new ArrayList<>();
  private static SparkSession spark;
  private static EventCapture capture;

  private static final class Recorded {
    final List<SparkListenerEvent> events;
    final String ending;
    final Long rowsWritten;

    Recorded(List<SparkListenerEvent> events, String ending, Long rowsWritten) {
      this.events = events;
      this.ending = ending;
      this.rowsWritten = rowsWritten;
    }
  }

  @BeforeContainer
  static void record() throws Exception {
    Path folder = Files.createTempDirectory(Paths.get("target"), "tracker").toAbsolutePath();
    spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "OFF")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.crossJoin.enabled", false)
            .config("spark.sql.warehouse.dir", folder.toString())
            .getOrCreate();
    spark.range(0, 10, 1, 2).selectExpr("string(id % 3)").write().text(folder + "/in");
    Dataset<Row> lines = spark.read().text(folder + "/in");
    capture = new EventCapture(spark.sparkContext(), List.of(), List.of());
    List<SparkListenerEvent> heard = new CopyOnWriteArrayList<>();
    new EventFeed(spark.sparkContext(), capture, new Guard(), GRACE, heard::add).attach();

    record(heard, "COMPLETE", 3L, () -> lines.distinct().write().text(folder + "/distinct"));
    record(heard, "COMPLETE", 10L, () -> lines.write().format("text").saveAsTable("nested"));
    record(
        heard,
        "FAIL",
        null,
        () ->
            lines
                .selectExpr("string(raise_error('no'))")
                .write()
                .format("text")
                .saveAsTable("failed"));
    record(heard, "FAIL", null, () -> lines.join(lines.toDF("other")).collectAsList());
    record(
        heard,
        "COMPLETE",
        10L,
        () ->
            new JavaSparkContext(spark.sparkContext())
                .textFile(folder + "/in")
                .saveAsTextFile(folder + "/rdd"));
  }

  private static void record(
      List<SparkListenerEvent> heard, String ending, Long rows, Runnable action)
      throws TimeoutException {
    if (ending.equals("FAIL")) {
      assertThatThrownBy(action::run);
    } else {
      action.run();
    }
    spark.sparkContext().listenerBus().waitUntilEmpty();
    ACTIONS.add(new Recorded(List.copyOf(heard), ending, rows));
    heard.clear();
  }

  @AfterContainer
  static void stopSpark() {
    spark.stop();
  }

  @Property(tries = 300, seed = "20260101")
  void everyRunHasOneStartAndOneEnding(@ForAll long seed) {
    Random random = new Random(seed);
    List<Deque<SparkListenerEvent>> threads = new ArrayList<>();
    ACTIONS.forEach(action -> threads.add(new ArrayDeque<>(reordered(action, random))));
    List<SparkListenerEvent> bus = new ArrayList<>();
    while (!threads.isEmpty()) {
      Deque<SparkListenerEvent> thread = threads.get(random.nextInt(threads.size()));
      bus.add(thread.poll());
      threads.removeIf(Deque::isEmpty);
    }
    boolean isCutShort = random.nextInt(3) == 0;
    int stop = isCutShort ? random.nextInt(bus.size()) : bus.size();

    List<List<JsonNode>> runs = replay(bus, stop);

    JsonNode usage = runs.get(0).remove(1);
    assertThat(usage.get("eventType").asText()).isEqualTo("RUNNING");
    List<String> endings = new ArrayList<>();
    for (List<JsonNode> run : runs) {
      assertThat(run).hasSize(2);
      assertThat(run.get(0).get("eventType").asText()).isEqualTo("START");
      assertThat(run.get(1).get("eventType").asText()).isIn("COMPLETE", "FAIL", "ABORT");
      endings.add(
          run.get(1).get("eventType").asText()
              + run.get(1).at("/outputs/0/outputFacets/outputStatistics/rowCount").asText(null));
    }
    List<String> expected =
        ACTIONS.stream()
            .map(action -> action.ending + action.rowsWritten)
            .collect(Collectors.toList());
    List<String> ofActions = endings.subList(1, endings.size());
    if (isCutShort) {
      assertThat(ofActions)
          .hasSizeLessThanOrEqualTo(ACTIONS.size())
          .allMatch(ending -> expected.contains(ending) || ending.equals("ABORTnull"));
    } else {
      assertThat(ofActions).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private static List<SparkListenerEvent> reordered(Recorded action, Random random) {
    List<SparkListenerEvent> order = new ArrayList<>(action.events);
    boolean isSql = order.stream().anyMatch(ExecutionEnded.class::isInstance);
    if (order.get(0) instanceof ExecutionStarted) {
      ExecutionStarted rootStart = (ExecutionStarted) order.remove(0);
      // Children and jobs of the planning come before the root's start; a failed planning has none.
      if (!action.ending.equals("FAIL") || random.nextBoolean()) {
        long rootId = rootStart.place().rootId();
        int rootEnd = 0;
        while (!isEndOf(order.get(rootEnd), rootId)) {
          rootEnd++;
        }
        order.add(random.nextBoolean() ? 0 : random.nextInt(rootEnd + 1), rootStart);
      }
    }
    for (SparkListenerEvent event : List.copyOf(order)) {
      if (isSql && event instanceof SparkListenerJobEnd && random.nextBoolean()) {
        order.remove(event);
        order.add(event);
      }
    }
    if (isSql && random.nextInt(3) == 0) { // a listener so late that the plan is gone at the start
      order.replaceAll(o -> o instanceof ExecutionStarted ? withoutPlan((ExecutionStarted) o) : o);
    }
    return order;
  }

  private static ExecutionStarted withoutPlan(ExecutionStarted start) {
    ExecutionPlace seen = start.place();
    return ExecutionStarted.of(
        start.event(),
        ExecutionPlace.of(
            seen.id(), seen.rootId(), Snapshot.NO_EXECUTION, false, null, null, Map.of()));
  }

  private static boolean isEndOf(SparkListenerEvent event, long executionId) {
    return event instanceof ExecutionEnded && ((ExecutionEnded) event).place().id() == executionId;
  }

  /** Returns the runs' events, the application's first. */
  private static List<List<JsonNode>> replay(List<SparkListenerEvent> bus, int stop) {
    Map<UUID, List<JsonNode>> runs = new LinkedHashMap<>();
    List<UUID> order = new ArrayList<>();
    Consumer<Envelope> collect =
        envelope -> {
          order.add(envelope.runId());
          try {
            runs.computeIfAbsent(envelope.runId(), id -> new ArrayList<>())
                .add(JSON.readTree(envelope.json()));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    SparkContext context = spark.sparkContext();
    RunTracker tracker =
        new RunTracker(
            DriverInfo.of(context),
            SETTINGS,
            new SparkConnectors(List.of()).lineage(context, SETTINGS),
            new LookupPool(GRACE, () -> {}, new Guard()),
            new Emitter(SETTINGS, List.of(), collect),
            () -> false,
            new Guard());
    bus.subList(0, stop).forEach(tracker::accept);
    tracker.endOpenRuns(System.currentTimeMillis(), false, GRACE, run -> true);
    bus.subList(stop, bus.size()).forEach(tracker::accept);
    tracker.endApplication(ProgramEnd.seen(Ending.COMPLETE));
    assertThat(order.get(order.size() - 1)).as("the application ends last").isEqualTo(order.get(0));
    return new ArrayList<>(runs.values());
  }
}
