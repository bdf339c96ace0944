package io.emberline.transports.internal.outlet;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** One destination's queue, and the thread that opens its sink and feeds it. */
public final class Outlet {
  /** The most memory that the events waiting for one destination may take. */
  public static final long MEMORY_BYTES = 32L << 20;

  /** The least time to put on disk what could not be sent, however near the deadline is. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final String destination;
  private final Ledger ledger;
  private final Inbox inbox = new Inbox(MEMORY_BYTES);
  private final AtomicInteger beingWritten = new AtomicInteger();
  private final Thread thread;
  private volatile Deadline deadline = Deadline.after(Duration.ZERO);

  private Outlet(String destination, Supplier<Sink> opener, Ledger ledger) {
    this.destination = destination;
    this.ledger = ledger;
    this.thread = Daemons.create("outlet", () -> run(opener));
  }

  public static Outlet start(String destination, Supplier<Sink> opener, Ledger ledger) {
    Outlet outlet = new Outlet(destination, opener, ledger);
    outlet.thread.start();
    return outlet;
  }

  /** Lets all outlets finish side by side, and waits for them until the deadline. */
  public static void closeAll(List<Outlet> outlets, Deadline deadline) {
    Deadline written = deadline.atLeast(GRACE);
    for (Outlet outlet : outlets) {
      outlet.deadline = deadline;
      outlet.inbox.close();
    }
    for (Outlet outlet : outlets) {
      written.join(outlet.thread);
      int stuck = outlet.inbox.clear() + outlet.beingWritten.getAndSet(0);
      if (stuck > 0) {
        outlet.ledger.drop(stuck, outlet.destination + " was still blocked at exit");
      }
    }
  }

  /** Enqueues an event without waiting. */
  public void offer(Envelope event) {
    int lost = inbox.add(event);
    if (lost > 0) {
      ledger.drop(lost, "the queue for " + destination + " is full or closed");
    }
  }

  private void run(Supplier<Sink> opener) {
    try {
      Sink sink = opener.get();
      for (List<Envelope> batch = next(); !batch.isEmpty(); batch = next()) {
        write(sink, batch);
      }
      sink.close(deadline);
    } catch (Throwable e) { // Spark may answer an uncaught exception by ending the JVM
      ledger.warn("Delivery to " + destination + " has stopped: " + BadSetting.explain(e));
    }
  }

  private List<Envelope> next() {
    while (true) {
      try {
        return inbox.take();
      } catch (InterruptedException e) {
        // Only closing ends this thread, so that no event is left behind.
      }
    }
  }

  private void write(Sink sink, List<Envelope> batch) {
    beingWritten.set(batch.size());
    try {
      sink.write(batch);
    } catch (Throwable e) {
      ledger.drop(batch.size(), destination + " failed with " + e.getClass().getName());
    } finally {
      beingWritten.set(0);
    }
  }
}
