package io.emberline.transports.internal.event;

import java.util.concurrent.atomic.AtomicLong;

/** Live totals over all destinations: an event for two destinations counts twice. */
public final class Counters {
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong retried = new AtomicLong();
  private final AtomicLong spooled = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();

  /** Events that a destination has accepted. */
  public long sent() {
    return sent.get();
  }

  /** Attempts that failed and were to be repeated. */
  public long retried() {
    return retried.get();
  }

  /** Events written to the spool, whether or not they are still there. */
  public long spooled() {
    return spooled.get();
  }

  /** Events given up: shed at a limit, damaged, or set aside as refused. */
  public long dropped() {
    return dropped.get();
  }

  public void countSent() {
    sent.incrementAndGet();
  }

  public void countRetried() {
    retried.incrementAndGet();
  }

  public void countSpooled() {
    spooled.incrementAndGet();
  }

  public void countDropped(int events) {
    dropped.addAndGet(events);
  }
}
