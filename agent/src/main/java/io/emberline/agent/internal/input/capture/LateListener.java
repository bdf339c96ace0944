package io.emberline.agent.internal.input.capture;

import com.codahale.metrics.Counter;
import io.emberline.transports.internal.queue.Daemons;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the {@link CapturingQueue} on a Spark where that cannot be used. It hears of events
 * just after they happened, and Spark may drop any of them. The agent works on another thread, so
 * that this one stays close behind Spark.
 */
final class LateListener extends SparkFirehoseListener {
  private final SparkContext spark;
  private final EventFeed feed;
  private final Executor agent =
      new ThreadPoolExecutor(
          0, 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), Daemons.named("listener"));
  private final Counter droppedBySpark;
  private final int capacity;
  private final Map<RunKey, BooleanSupplier> open = new HashMap<>();

  /** Those that were open when Spark dropped events, and have not been reported as ended. */
  private final Set<RunKey> suspects = new HashSet<>();

  private @Nullable LateSqlCapture sql;
  private long dropped;
  private int eventsNearLoss;

  LateListener(SparkContext spark, EventFeed feed) {
    this.spark = spark;
    this.feed = feed;
    String prefix = "spark.scheduler.listenerbus.eventqueue.";
    int usual = spark.conf().getInt(prefix + "capacity", 10_000);
    capacity = spark.conf().getInt(prefix + EventFeed.QUEUE + ".capacity", usual);
    droppedBySpark =
        spark
            .listenerBus()
            .metrics()
            .metricRegistry()
            .counter("queue." + EventFeed.QUEUE + ".numDroppedEvents");
  }

  @Override
  public void onEvent(SparkListenerEvent event) {
    feed.guard.run("look at an event", () -> hear(event));
    if (event instanceof SparkListenerApplicationEnd) {
      feed.stopInTime(() -> CompletableFuture.runAsync(feed::drain, agent).join());
    }
  }

  private void hear(SparkListenerEvent event) {
    if (droppedBySpark.getCount() != dropped) {
      dropped = droppedBySpark.getCount();
      eventsNearLoss = capacity + 1; // the gap is behind the events that filled the queue
    }
    if (EventCapture.isSqlEvent(event)) {
      sql = sql != null ? sql : new LateSqlCapture(feed.capture.sql(), this::passOn);
      sql.capture(event);
    } else {
      passOn(feed.capture.capture(event));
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

  private void passOn(@Nullable SparkListenerEvent event) {
    if (event == null) {
      return;
    }
    boolean wakes = eventsNearLoss > 0 && feed.buffer.add(EventsLost.UNCOUNTED);
    if (feed.buffer.add(event) || wakes) {
      agent.execute(feed::drain);
    }
    RunKey started = Boundaries.startedBy(event);
    if (started != null) {
      open.put(started, isRunning(event));
    }
    RunKey ended = Boundaries.endedBy(event);
    open.remove(ended);
    if (event instanceof EndLost
        && ended != null
        && sql != null
        && ended.kind() == RunKey.Kind.EXECUTION) {
      sql.forget((Long) ended.id());
    }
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
    return () ->
        SparkSession.getDefaultSession().isEmpty()
            || LateSqlCapture.runningQuery(((StreamStarted) start).event()) != null;
  }
}
