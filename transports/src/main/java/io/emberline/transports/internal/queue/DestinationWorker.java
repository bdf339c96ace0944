package io.emberline.transports.internal.queue;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.log.DeliveryLog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** One destination's queue, and the thread that opens its sink and feeds it. */
public final class DestinationWorker {
  /** The most memory that the events waiting for one destination may take. */
  public static final long MEMORY_BYTES = 32L << 20;

  /** The least time to put on disk what could not be sent, however near the deadline is. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final String destination;
  private final DeliveryLog log;
  private final EventQueue queue = new EventQueue(MEMORY_BYTES);
  private final AtomicInteger beingWritten = new AtomicInteger();
  private final Thread thread;
  private volatile Deadline deadline = Deadline.after(Duration.ZERO);

  private DestinationWorker(String destination, Supplier<EventSink> opener, DeliveryLog log) {
    this.destination = destination;
    this.log = log;
    this.thread = Daemons.create("outlet", () -> run(opener));
  }

  public static DestinationWorker start(
      String destination, Supplier<EventSink> opener, DeliveryLog log) {
    DestinationWorker outlet = new DestinationWorker(destination, opener, log);
    outlet.thread.start();
    return outlet;
  }

  /** Lets all outlets finish side by side, and waits for them until the deadline. */
  public static void closeAll(List<DestinationWorker> outlets, Deadline deadline) {
    Deadline written = deadline.atLeast(GRACE);
    for (DestinationWorker outlet : outlets) {
      outlet.deadline = deadline;
      outlet.queue.close();
    }
    for (DestinationWorker outlet : outlets) {
      written.join(outlet.thread);
      int stuck = outlet.queue.clear() + outlet.beingWritten.getAndSet(0);
      if (stuck > 0) {
        outlet.log.drop(stuck, outlet.destination + " was still blocked at exit");
      }
    }
  }

  /** Enqueues an event without waiting. */
  public void offer(Envelope event) {
    int lost = queue.add(event);
    if (lost > 0) {
      log.drop(lost, "the queue for " + destination + " is full or closed");
    }
  }

  private void run(Supplier<EventSink> opener) {
    try {
      EventSink sink = opener.get();
      for (List<Envelope> batch = next(); !batch.isEmpty(); batch = next()) {
        write(sink, batch);
      }
      sink.close(deadline);
    } catch (Throwable e) { // Spark may answer an uncaught exception by ending the JVM
      log.warn("Delivery to " + destination + " has stopped: " + BadSetting.explain(e));
    }
  }

  private List<Envelope> next() {
    while (true) {
      try {
        return queue.take();
      } catch (InterruptedException e) {
        // Only closing ends this thread, so that no event is left behind.
      }
    }
  }

  private void write(EventSink sink, List<Envelope> batch) {
    beingWritten.set(batch.size());
    try {
      sink.write(batch);
    } catch (Throwable e) {
      log.drop(batch.size(), destination + " failed with " + e.getClass().getName());
    } finally {
      beingWritten.set(0);
    }
  }
}
