package io.emberline.agent.internal.input.capture;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkFirehoseListener;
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

  private static final Accessor QUEUES = Accessor.field("LiveListenerBus.queues");
  private static final Accessor STARTED = Accessor.field("LiveListenerBus.started");

  final EventCapture capture;
  final Guard guard;
  final Duration stopLimit;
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
    for (AsyncEventQueue queue :
        QUEUES.ifPresent().list(spark.listenerBus(), AsyncEventQueue.class)) {
      if (queue.name().equals(QUEUE)) {
        return true;
      }
    }
    return false;
  }

  /** Returns null on success, else the listener that Spark's shared queue must feed instead. */
  public @Nullable SparkFirehoseListener attach() {
    try {
      addCapturingQueue();
      return null;
    } catch (RuntimeException | LinkageError e) {
      guard.report("watch events as they are posted, so short RDD jobs may be missed", e);
    }
    try {
      attachLate();
      return null;
    } catch (RuntimeException | LinkageError e) {
      guard.report("get a listener queue of its own", e);
      return new LateListener(spark, this, "shared");
    }
  }

  /** Attaches through one of Spark's ordinary queues. */
  void attachLate() {
    spark.listenerBus().addToQueue(new LateListener(spark, this, QUEUE), QUEUE);
  }

  /**
   * Takes a listener off Spark's queues if the agent has its own, since Spark would call and time
   * it for every task. The bus's method for this would stop an empty queue, and wait for that.
   */
  public void leaveSharedQueue(SparkListenerInterface named) {
    if (queue != null) {
      QUEUES
          .list(spark.listenerBus(), AsyncEventQueue.class)
          .forEach(one -> one.removeListener(named));
    }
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

  /** Lets nothing come back out. */
  void handOver(SparkListenerEvent event) {
    try {
      agent.accept(event);
    } catch (Throwable e) {
      guard.report("handle " + Scala.className(event), e);
    }
    // Spark removes a listener that returns with the flag set.
    Thread.interrupted();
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
