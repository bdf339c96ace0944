package io.emberline.agent.internal.input.capture;

import com.codahale.metrics.Counter;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;

/**
 * Stands in for the {@link CapturingQueue} on a Spark where that cannot be used. It hears of events
 * some time after they happened, and Spark may drop any of them.
 */
final class LateListener extends SparkFirehoseListener {
  private static final Accessor SHARED_STATE = Accessor.method("SparkSession.sharedState");
  private static final Accessor STREAMS = Accessor.method("SharedState.activeStreamingQueries");

  private final SparkContext spark;
  private final EventFeed feed;
  private final Counter droppedBySpark;
  private final int capacity;
  private final Map<RunKey, BooleanSupplier> open = new HashMap<>();

  /** Those that were open when Spark dropped events, and have not been reported as ended. */
  private final Set<RunKey> suspects = new HashSet<>();

  private long dropped;
  private int eventsNearLoss;

  LateListener(SparkContext spark, EventFeed feed, String queue) {
    this.spark = spark;
    this.feed = feed;
    String prefix = "spark.scheduler.listenerbus.eventqueue.";
    int usual = spark.conf().getInt(prefix + "capacity", 10_000);
    capacity = spark.conf().getInt(prefix + queue + ".capacity", usual);
    droppedBySpark =
        spark
            .listenerBus()
            .metrics()
            .metricRegistry()
            .counter("queue." + queue + ".numDroppedEvents");
  }

  @Override
  public void onEvent(SparkListenerEvent event) {
    feed.guard.run("look at an event", () -> hear(event));
  }

  private void hear(SparkListenerEvent event) {
    if (droppedBySpark.getCount() != dropped) {
      dropped = droppedBySpark.getCount();
      eventsNearLoss = capacity + 1; // the gap is behind the events that filled the queue
    }
    SparkListenerEvent captured = feed.capture.capture(event, false);
    if (captured != null) {
      if (eventsNearLoss > 0) {
        feed.handOver(EventsLost.UNCOUNTED);
      }
      feed.handOver(captured);
      follow(captured);
    }
    if (eventsNearLoss > 0) {
      eventsNearLoss--;
      suspects.addAll(open.keySet());
    }
    boolean isRoomInQueue = eventsNearLoss <= capacity / 2 + 1;
    if (isRoomInQueue && !EventCapture.isTaskEvent(event)) {
      suspects.removeIf(this::reportIfGone);
    }
  }

  private void follow(SparkListenerEvent event) {
    RunKey started = Boundaries.startedBy(event);
    if (started != null) {
      open.put(started, isRunning(event));
    }
    open.remove(Boundaries.endedBy(event));
  }

  /** The report goes through the bus, so a real end that is still on its way comes first. */
  private boolean reportIfGone(RunKey key) {
    BooleanSupplier isRunning = open.get(key);
    if (isRunning != null && isRunning.getAsBoolean()) {
      return false;
    }
    if (isRunning != null) {
      spark.listenerBus().post(EndLost.of(key, System.currentTimeMillis()));
    }
    return true;
  }

  private BooleanSupplier isRunning(SparkListenerEvent start) {
    if (start instanceof ExecutionStarted) {
      long rootId = ((ExecutionStarted) start).place().rootId();
      return () -> SQLExecution.getQueryExecution(rootId) != null;
    }
    if (start instanceof JobStarted) {
      int jobId = ((JobStarted) start).event().jobId();
      return () -> feed.capture.activeJob(jobId) != null;
    }
    UUID queryId = ((StreamStarted) start).event().id();
    return () -> {
      Object streams =
          STREAMS.find(SHARED_STATE.find(Scala.orNull(SparkSession.getDefaultSession())));
      return streams == null || ((Map<?, ?>) streams).containsKey(queryId);
    };
  }
}
