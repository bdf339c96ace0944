package io.emberline.agent.internal.bus;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.facets.Volume;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AsyncEventQueue;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.sql.execution.SQLExecution;

/**
 * A queue of Spark's listener bus that shows each event to the observer while it is being posted.
 *
 * <p>Events that nobody waits for travel in batches. If the agent falls far behind, task events are
 * dropped first, so that runs still start and end.
 */
final class ObservingQueue extends AsyncEventQueue {
  private static final int BATCH_SIZE = 256;
  private static final int MAX_WAITING = 50_000;

  private final Observer observer;
  private final LongSupplier droppedBySpark;
  private final AtomicInteger waiting = new AtomicInteger();
  private final Object lock = new Object();
  private List<Observation> held = new ArrayList<>();
  private boolean hasLost;
  private final Set<Integer> jobsOfExecutions = new HashSet<>();
  private long rootOfLastJob = Observation.NO_EXECUTION;

  ObservingQueue(SparkContext spark, Observer observer, LongSupplier droppedBySpark) {
    super(PrivateQueue.NAME, spark.conf(), spark.listenerBus().metrics(), spark.listenerBus());
    this.observer = observer;
    this.droppedBySpark = droppedBySpark;
  }

  @Override
  public void post(SparkListenerEvent event) {
    try {
      Observation observation = observer.observe(event, true);
      if (observation != null) {
        hold(observation);
      }
    } catch (Throwable e) {
      Guard.report("queue an event", e);
    }
  }

  void handled(Batch batch) {
    waiting.addAndGet(-batch.observations.size());
  }

  private void hold(Observation observation) {
    synchronized (lock) {
      if (Observer.isTaskEvent(observation.event()) && waiting.get() > MAX_WAITING) {
        hasLost = true;
        return;
      }
      observation.followsLoss = hasLost;
      hasLost = false;
      held.add(observation);
      if (!canWait(observation) || held.size() >= BATCH_SIZE) {
        flush();
      }
    }
  }

  /** An execution's first job may start a run. Its other events only count once it has ended. */
  private boolean canWait(Observation observation) {
    SparkListenerEvent event = observation.event();
    if (event instanceof SparkListenerJobStart) {
      long root = observation.rootId();
      if (root == Observation.NO_EXECUTION || SQLExecution.getQueryExecution(root) == null) {
        return false;
      }
      jobsOfExecutions.add(((SparkListenerJobStart) event).jobId());
      boolean isFirst = root != rootOfLastJob;
      rootOfLastJob = root;
      return !isFirst;
    }
    if (event instanceof SparkListenerJobEnd) {
      return jobsOfExecutions.remove(((SparkListenerJobEnd) event).jobId());
    }
    return Observer.isTaskEvent(event)
        || event instanceof SparkListenerStageSubmitted
        || event instanceof SparkListenerStageCompleted
        || observation.note(Volume.class) != null;
  }

  private void flush() {
    Batch batch = new Batch(held);
    held = new ArrayList<>();
    waiting.addAndGet(batch.observations.size());
    long droppedBefore = droppedBySpark.getAsLong();
    super.post(batch);
    if (droppedBySpark.getAsLong() != droppedBefore) {
      handled(batch);
      hasLost = true;
    }
  }
}
