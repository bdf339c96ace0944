package io.emberline.agent.internal.bus;

import com.codahale.metrics.Counter;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.spark.Member;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AsyncEventQueue;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.jspecify.annotations.Nullable;

/**
 * Gives the agent a queue of its own on Spark's listener bus, so that it and the other listeners
 * cannot hold each other up. Where a Spark's insides differ, it settles for less.
 */
public final class PrivateQueue {
  static final String NAME = "emberline";

  private static final Member QUEUES = Member.field("queues");
  private static final Member STARTED = Member.field("started");

  private PrivateQueue() {}

  /** Whether the listener was named twice. */
  public static boolean isAttached(SparkContext spark) {
    for (AsyncEventQueue queue : QUEUES.list(spark.listenerBus(), AsyncEventQueue.class)) {
      if (queue.name().equals(NAME)) {
        return true;
      }
    }
    return false;
  }

  /** Returns null on success, else what the shared queue must feed instead. */
  public static @Nullable Consumer<SparkListenerEvent> attach(
      SparkContext spark, Observer observer, Consumer<Observation> agent) {
    try {
      addObserving(spark, observer, agent);
      return null;
    } catch (RuntimeException | LinkageError e) {
      Guard.report("watch events as they are posted, so short RDD jobs may be missed", e);
    }
    try {
      spark.listenerBus().addToQueue(dispatcher(spark, NAME, observer, agent), NAME);
      return null;
    } catch (RuntimeException | LinkageError e) {
      Guard.report("get a listener queue of its own", e);
      return dispatcher(spark, "shared", observer, agent)::onEvent;
    }
  }

  private static void addObserving(
      SparkContext spark, Observer observer, Consumer<Observation> agent) {
    LiveListenerBus bus = spark.listenerBus();
    @SuppressWarnings("unchecked")
    List<AsyncEventQueue> queues = (List<AsyncEventQueue>) QUEUES.get(bus);
    ObservingQueue queue = new ObservingQueue(spark, observer, dropped(spark, NAME));
    dispatcher(spark, NAME, observer, agent).serve(queue);
    synchronized (bus) {
      if (STARTED.get(bus, AtomicBoolean.class).get()) {
        queue.start(spark);
      }
      queues.add(queue);
    }
  }

  private static Dispatcher dispatcher(
      SparkContext spark, String queue, Observer observer, Consumer<Observation> agent) {
    String prefix = "spark.scheduler.listenerbus.eventqueue.";
    int usual = spark.conf().getInt(prefix + "capacity", 10_000);
    int capacity = spark.conf().getInt(prefix + queue + ".capacity", usual);
    return new Dispatcher(observer, agent, dropped(spark, queue), capacity);
  }

  private static LongSupplier dropped(SparkContext spark, String queue) {
    Counter counter =
        spark
            .listenerBus()
            .metrics()
            .metricRegistry()
            .counter("queue." + queue + ".numDroppedEvents");
    return counter::getCount;
  }
}
