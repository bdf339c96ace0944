package io.emberline.agent.internal.bus;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.spark.Scala;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.jspecify.annotations.Nullable;

/** Hands a queue's events to the agent, one at a time, and lets nothing come back out. */
final class Dispatcher extends SparkFirehoseListener {
  private final Observer observer;
  private final Consumer<Observation> agent;
  private final LongSupplier droppedBySpark;
  private final int capacity;
  private @Nullable ObservingQueue queue;
  private long dropped;
  private int eventsNearLoss;

  Dispatcher(
      Observer observer, Consumer<Observation> agent, LongSupplier droppedBySpark, int capacity) {
    this.observer = observer;
    this.agent = agent;
    this.droppedBySpark = droppedBySpark;
    this.capacity = capacity;
  }

  void serve(ObservingQueue served) {
    queue = served;
    served.addListener(this);
  }

  @Override
  public void onEvent(SparkListenerEvent event) {
    if (event instanceof Batch && queue != null) {
      for (Observation observation : ((Batch) event).observations) {
        handOver(observation);
      }
      queue.handled((Batch) event);
    } else {
      Guard.run("look at an event", () -> observeLate(event));
    }
    // Spark removes a listener that returns with the flag set.
    Thread.interrupted();
  }

  private void observeLate(SparkListenerEvent event) {
    long droppedNow = droppedBySpark.getAsLong();
    if (droppedNow != dropped) {
      dropped = droppedNow;
      eventsNearLoss = capacity + 1; // the gap is behind the events that filled the queue
    }
    Observation observation = observer.observe(event, false);
    if (observation != null) {
      observation.followsLoss = eventsNearLoss > 0;
      handOver(observation);
    }
    eventsNearLoss = Math.max(0, eventsNearLoss - 1);
  }

  private void handOver(Observation observation) {
    try {
      agent.accept(observation);
    } catch (Throwable e) {
      Guard.report("handle " + Scala.className(observation.event()), e);
    }
  }
}
