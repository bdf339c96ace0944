package io.emberline.transports.internal.send;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.queue.Daemons;
import io.emberline.transports.internal.spool.SpoolBacklog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes events to the spool, from which a thread of its own sends them. */
public final class SpoolingSink implements EventSink {
  private static final Duration ADOPTION_INTERVAL = Duration.ofMinutes(1);
  private static final Duration TIME_TO_STOP = Duration.ofMillis(150);

  private final String destination;
  private final SpoolBacklog backlog;
  private final DeliveryLog log;
  private final Semaphore news = new Semaphore(0);
  private final Thread thread;
  private volatile @Nullable RetryingSender retrying;
  private volatile boolean closing;
  private volatile boolean stopped;

  private SpoolingSink(
      String destination,
      Supplier<Sender> opener,
      Sender fallback,
      SpoolBacklog backlog,
      DeliveryLog log) {
    this.destination = destination;
    this.backlog = backlog;
    this.log = log;
    this.thread = Daemons.create("sender", () -> run(opener, fallback));
  }

  /** Opens the sender on the new thread, so that events are spooled however long that takes. */
  public static EventSink start(
      String destination,
      Supplier<Sender> opener,
      Sender fallback,
      SpoolBacklog backlog,
      DeliveryLog log) {
    SpoolingSink sink = new SpoolingSink(destination, opener, fallback, backlog, log);
    sink.thread.start();
    return sink;
  }

  @Override
  public void write(List<Envelope> events) {
    for (Envelope event : events) {
      backlog.add(event);
      wake();
    }
  }

  @Override
  public void close(Deadline deadline) {
    closing = true;
    wake();
    // Sending ends early enough to let go of the spool in time.
    if (!deadline.plus(TIME_TO_STOP.multipliedBy(-2)).join(thread)) {
      stopped = true;
      thread.interrupt();
      Deadline.after(TIME_TO_STOP).join(thread);
    }
    int left = backlog.close();
    if (left > 0) {
      RetryingSender last = retrying;
      String reason =
          last == null || last.lastFailure().isEmpty() ? "out of time" : last.lastFailure();
      log.warn(
          left
              + " lineage event(s) were not delivered to "
              + destination
              + " ("
              + reason
              + "). They stay in the spool "
              + backlog
              + " for the next application with this destination, or for 'resend'");
    }
  }

  private void wake() {
    if (news.availablePermits() == 0) {
      news.release();
    }
  }

  private void run(Supplier<Sender> opener, Sender fallback) {
    Sender sender = fallback;
    boolean opened = false;
    try {
      sender = opener.get();
      opened = true;
    } catch (Throwable e) {
      if (stopped) {
        return;
      }
      log.warnOfFallback(destination, e);
    }
    try {
      try {
        deliver(new RetryingSender(destination, sender, log), opened);
      } finally {
        sender.close();
      }
    } catch (Throwable e) { // Spark may answer an uncaught exception by ending the JVM
      if (!stopped) {
        log.warn("Sending to " + destination + " has stopped: " + BadSetting.explain(e));
      }
    }
  }

  private void deliver(RetryingSender sending, boolean adopts) {
    retrying = sending;
    Deadline nextAdoption = Deadline.after(Duration.ZERO);
    while (!stopped) {
      if (nextAdoption.remainingMillis() == 0) {
        int found = adopts ? backlog.adopt() : 0;
        if (found > 0) {
          log.inform("Sending " + found + " lineage event(s) left in the spool " + backlog);
        }
        nextAdoption = Deadline.after(ADOPTION_INTERVAL);
      }
      news.drainPermits();
      if (closing) {
        sending.hurry();
        if (backlog.isEmpty() || sending.isHopeless()) {
          return;
        }
      }
      try {
        long wait = Math.min(sending.step(backlog), nextAdoption.remainingMillis());
        news.tryAcquire(wait, TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        // Only 'stopped' ends the loop: a plug-in may interrupt its own thread.
      }
    }
  }
}
