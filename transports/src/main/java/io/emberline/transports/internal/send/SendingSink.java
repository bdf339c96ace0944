package io.emberline.transports.internal.send;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.queue.Daemons;
import io.emberline.transports.internal.spool.Backlog;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adds events to a backlog, from which a thread for each of the sender's lanes sends them. */
public final class SendingSink implements EventSink {
  private static final Duration ADOPTION_INTERVAL = Duration.ofMinutes(1);
  private static final Duration TIME_TO_STOP = Duration.ofMillis(100);
  private static final long TENDING_MILLIS = 3_000;
  private static final long MIN_SLOW_MILLIS = 200;

  private final String destination;
  private final Backlog backlog;
  private final DeliveryLog log;
  private final long slowMillis;
  private final List<Thread> lanes = new CopyOnWriteArrayList<>();
  private final Semaphore alarm = new Semaphore(0);
  private final AtomicLong news = new AtomicLong();
  private volatile @Nullable RetryingSender retrying;
  private volatile boolean hurried;
  private volatile boolean stopped;

  private SendingSink(String destination, Backlog backlog, Settings settings, DeliveryLog log) {
    this.destination = destination;
    this.backlog = backlog;
    this.log = log;
    // Short enough that an exit has time for the other runs behind a few events that hang.
    slowMillis = Math.max(MIN_SLOW_MILLIS, settings.get(Keys.SHUTDOWN_TIMEOUT).toMillis() / 5);
  }

  /** Opens the sender on a new thread, so that events are spooled however long that takes. */
  public static EventSink start(
      String destination,
      Supplier<Sender> opener,
      Backlog backlog,
      Settings settings,
      DeliveryLog log) {
    SendingSink sink = new SendingSink(destination, backlog, settings, log);
    sink.startLane(() -> sink.lead(opener.get()));
    return sink;
  }

  @Override
  public void write(List<Envelope> events) {
    for (Envelope event : events) {
      backlog.add(event);
      news.incrementAndGet();
      wake();
    }
  }

  @Override
  public void forget(UUID run) {
    backlog.forget(run);
  }

  @Override
  public boolean hurry() {
    if (!hurried) {
      hurried = true;
      wake();
    }
    RetryingSender current = retrying;
    return current != null && current.isSettled(news.get());
  }

  @Override
  public void close(Deadline deadline) {
    stopped = true;
    wake();
    RetryingSender last = retrying;
    boolean isBusy = last == null || last.isSending();
    if (isBusy) {
      lanes.forEach(Thread::interrupt);
      lanes.forEach(Deadline.after(TIME_TO_STOP)::join);
    }
    Deadline early = deadline.plus(TIME_TO_STOP.negated());
    backlog.close(last == null ? "out of time" : last.lastFailure(), early);
    if (!isBusy) { // a plug-in may have something to flush as it closes
      lanes.forEach(early::join);
    }
  }

  private void wake() {
    if (alarm.availablePermits() == 0) {
      alarm.release();
    }
  }

  private void startLane(Runnable work) {
    Thread lane =
        Daemons.named("sender")
            .newThread(
                () -> {
                  try {
                    work.run();
                  } catch (
                      Throwable e) { // Spark may answer an uncaught exception by ending the JVM
                    if (!stopped) {
                      log.warn(
                          "Sending to " + destination + " has stopped: " + BadSetting.explain(e));
                    }
                  }
                });
    lanes.add(lane);
    lane.start();
  }

  /** The first lane also adopts what other applications left, and closes the sender. */
  private void lead(Sender sender) {
    try {
      LongSupplier clock = () -> System.nanoTime() / 1_000_000;
      RetryingSender policy =
          new RetryingSender(destination, sender, backlog, log, slowMillis, clock, new Random());
      retrying = policy;
      while (!stopped) {
        backlog.adopt();
        while (lanes.size() < sender.lanes()) {
          startLane(() -> serve(policy, Deadline.after(Duration.ofSeconds(Long.MAX_VALUE))));
        }
        serve(policy, Deadline.after(ADOPTION_INTERVAL));
      }
    } finally {
      sender.close();
    }
  }

  private void serve(RetryingSender policy, Deadline until) {
    while (!stopped && until.remainingMillis() > 0) {
      try {
        long wait = policy.step(news.get(), hurried, this::wake);
        backlog.tend();
        if (wait > 0 && backlog.syncSome()) {
          continue;
        }
        long limit = Math.min(TENDING_MILLIS, until.remainingMillis());
        alarm.tryAcquire(Math.min(wait, limit), TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        // Only 'stopped' ends the loop: a plug-in may interrupt its own thread.
      }
    }
    wake(); // passes on the news of the stop
  }
}
