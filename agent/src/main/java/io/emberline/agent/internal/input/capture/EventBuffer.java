package io.emberline.agent.internal.input.capture;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;

/**
 * Holds events between Spark's threads and the listener's. Those that nobody waits for travel in
 * batches, since waking a thread costs more than handling one.
 *
 * <p>If the listener falls far behind, task events are dropped, and later everything else. The end
 * of something whose start was kept is never dropped, so no run stays open.
 */
final class EventBuffer {
  private static final int BATCH_SIZE = 256;

  private final int maxWithTasks;
  private final Set<RunKey> begun = new HashSet<>();
  private final Set<Integer> jobsOfExecutions = new HashSet<>();
  private List<SparkListenerEvent> held = new ArrayList<>();
  private int beingHandled;
  private long lastStartedRoot = Snapshot.NO_EXECUTION;
  private boolean hasLost;
  private int lostActions;
  private boolean isListenerWoken;

  EventBuffer(int maxWithTasks) {
    this.maxWithTasks = maxWithTasks;
  }

  /** Returns whether the caller must wake the listener. */
  synchronized boolean add(SparkListenerEvent event) {
    if (!admits(event)) {
      hasLost = true;
      lostActions += isAllOfAnAction(event) ? 1 : 0;
      return false;
    }
    if (hasLost) {
      held.add(EventsLost.of(lostActions));
      hasLost = false;
      lostActions = 0;
    }
    held.add(event);
    boolean wakes = (!canWait(event) || held.size() >= BATCH_SIZE) && !isListenerWoken;
    isListenerWoken |= wakes;
    return wakes;
  }

  /** Takes all that is held. It counts against the limits until {@link #handled}. */
  synchronized List<SparkListenerEvent> take() {
    List<SparkListenerEvent> taken = held;
    held = new ArrayList<>();
    beingHandled = taken.size();
    isListenerWoken = false;
    return taken;
  }

  synchronized void handled() {
    beingHandled = 0;
  }

  private boolean admits(SparkListenerEvent event) {
    int waiting = held.size() + beingHandled;
    if (EventCapture.isTaskEvent(event)) {
      return waiting < maxWithTasks;
    }
    RunKey ended = Boundaries.endedBy(event);
    if ((ended != null && begun.remove(ended))
        || event instanceof SparkListenerApplicationEnd
        || event instanceof Snapshot.Signal) {
      return true;
    }
    if (waiting >= 2 * maxWithTasks) {
      return false;
    }
    RunKey started = Boundaries.startedBy(event);
    if (started != null) {
      begun.add(started);
    }
    return true;
  }

  /**
   * Whether an action gets no run without this event. An execution gets one from its end alone, and
   * the others only from their start.
   */
  private static boolean isAllOfAnAction(SparkListenerEvent event) {
    if (event instanceof ExecutionEnded) {
      ExecutionPlace place = ((ExecutionEnded) event).place();
      return place.id() == place.rootId() && place.streamRunId() == null;
    }
    return event instanceof JobStarted
        ? ((JobStarted) event).executionId() == Snapshot.NO_EXECUTION
        : event instanceof StreamStarted || event instanceof CommitMade;
  }

  /**
   * An execution's first job may start a run, unless its plan has. Its other events only count once
   * it has ended.
   */
  private boolean canWait(SparkListenerEvent event) {
    if (event instanceof ExecutionStarted && ((ExecutionStarted) event).writesByCommand()) {
      lastStartedRoot = ((ExecutionStarted) event).place().rootId();
    }
    if (event instanceof JobStarted) {
      long root = ((JobStarted) event).rootId();
      if (!begun.contains(RunKey.execution(root))) {
        return false;
      }
      jobsOfExecutions.add(((JobStarted) event).event().jobId());
      boolean isFirst = root != lastStartedRoot;
      lastStartedRoot = root;
      return !isFirst;
    }
    if (event instanceof SparkListenerJobEnd) {
      return jobsOfExecutions.remove(((SparkListenerJobEnd) event).jobId());
    }
    return EventCapture.isTaskEvent(event)
        || event instanceof SparkListenerStageSubmitted
        || event instanceof SparkListenerStageCompleted
        || event instanceof ExecutionUpdate;
  }
}
