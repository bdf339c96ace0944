package io.emberline.agent.internal.input.capture;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.transports.internal.queue.Daemons;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AsyncEventQueue;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerInterface;
import org.jspecify.annotations.Nullable;

/**
 * Brings a context's events to the agent on a queue of its own, so that it and the other listeners
 * cannot hold each other up. Where a Spark's insides differ, it settles for less.
 */
public final class EventFeed {
  static final String QUEUE = "emberline";
  private static final int MAX_WAITING = 50_000;

  private static final Accessor QUEUES = Accessor.field("LiveListenerBus.queues");
  private static final Accessor STARTED = Accessor.field("LiveListenerBus.started");

  final EventCapture capture;
  final Guard guard;
  final EventBuffer buffer = new EventBuffer(MAX_WAITING);
  private final Duration stopLimit;
  private final SparkContext spark;
  private final Consumer<SparkListenerEvent> agent;
  private volatile @Nullable CapturingQueue queue;

  /**
   * @param stopLimit the longest that stopping the context waits for the agent
   * @param agent is called on one thread, in the order of events
   */
  public EventFeed(
      SparkContext spark,
      EventCapture capture,
      Guard guard,
      Duration stopLimit,
      Consumer<SparkListenerEvent> agent) {
    this.spark = spark;
    this.capture = capture;
    this.guard = guard;
    this.stopLimit = stopLimit;
    this.agent = agent;
  }

  /** Whether the listener was named twice. */
  public static boolean isAttached(SparkContext spark) {
    return queuesOf(spark).stream().anyMatch(queue -> queue.name().equals(QUEUE));
  }

  /** The tests choose the fallback with {@code -Demberline.listener=late}. */
  public void attach() {
    if (!"late".equals(System.getProperty("emberline.listener"))) {
      try {
        addCapturingQueue();
        return;
      } catch (RuntimeException | LinkageError e) {
        guard.report("watch events as they are posted, so runs may lack details", e);
      }
    }
    attachLate();
  }

  void attachLate() {
    spark.listenerBus().addToQueue(new LateListener(spark, this), QUEUE);
  }

  /**
   * Takes a listener off Spark's queues, since Spark would call and time it for every task. The
   * bus's method for this would stop an empty queue, and wait for that.
   */
  public void leaveSharedQueue(SparkListenerInterface named) {
    queuesOf(spark).forEach(one -> one.removeListener(named));
  }

  /** Puts one of the agent's own snapshots in line with Spark's events, from any thread. */
  public void post(Snapshot snapshot) {
    CapturingQueue own = queue;
    if (own != null) {
      own.post(snapshot);
    } else {
      spark.listenerBus().post(snapshot);
    }
  }

  /** Hands the buffer's events to the agent, and lets nothing come back out. */
  void drain() {
    for (SparkListenerEvent event : buffer.take()) {
      try {
        agent.accept(event);
      } catch (Throwable e) {
        guard.report("handle " + Scala.className(event), e);
      }
      // Spark removes a listener that returns with the flag set.
      Thread.interrupted();
    }
    buffer.handled();
  }

  /** Spark would wait for the agent without a limit, even if a plug-in has made it hang. */
  void stopInTime(Runnable stop) {
    Thread waiter = Daemons.named("stop").newThread(() -> guard.run("stop its queue", stop));
    waiter.start();
    try {
      waiter.join(stopLimit.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (waiter.isAlive()) {
      guard.report("finish before the exit", new TimeoutException("its last events may be lost"));
    }
  }

  private static List<AsyncEventQueue> queuesOf(SparkContext spark) {
    return QUEUES.ifPresent().list(spark.listenerBus(), AsyncEventQueue.class);
  }

  private void addCapturingQueue() {
    LiveListenerBus bus = spark.listenerBus();
    @SuppressWarnings("unchecked")
    List<AsyncEventQueue> queues = (List<AsyncEventQueue>) QUEUES.get(bus);
    CapturingQueue made = new CapturingQueue(spark, this);
    synchronized (bus) {
      if (STARTED.get(bus, AtomicBoolean.class).get()) {
        made.start(spark);
      }
      queue = made;
      queues.add(made);
    }
  }
}
