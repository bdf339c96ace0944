package io.emberline.transports.internal.log;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Counters;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what became of events, and is the one way to the log, which it keeps free of secrets. */
public final class DeliveryLog implements Counters {
  private static final Logger LOG = LoggerFactory.getLogger("io.emberline.transports.Delivery");
  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Settings settings;
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong retried = new AtomicLong();
  private final AtomicLong spooled = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();
  private final Map<String, Long> lastWarned = new ConcurrentHashMap<>();

  public DeliveryLog(Settings settings) {
    this.settings = settings;
  }

  public void countSent(int events) {
    sent.addAndGet(events);
  }

  public void countRetried() {
    retried.incrementAndGet();
  }

  public void countSpooled() {
    spooled.incrementAndGet();
  }

  /** Counts a loss and warns of it, at most once a minute for each reason. */
  public void drop(int events, String reason) {
    long total = dropped.addAndGet(events);
    if (isDue(reason)) {
      warn("Dropped " + events + " lineage event(s), " + total + " so far: " + reason);
    }
  }

  /** Counts an event that its caller gives up with a warning of its own. */
  public void countDropped() {
    dropped.incrementAndGet();
  }

  /** Warns at most once a minute for each topic, of which there must be few. */
  public void warn(String topic, String message) {
    if (isDue(topic)) {
      warn(message);
    }
  }

  public void warn(String message) {
    LOG.warn("{}", settings.redactor().mask(message));
  }

  /** Says why a destination cannot be set up. */
  public void warnOfFallback(String destination, Throwable problem) {
    String context = problem instanceof BadSetting ? "" : "Cannot set up " + destination + ": ";
    warn(context + BadSetting.explain(problem) + "; lineage events go to the console");
  }

  public void inform(String message) {
    LOG.info("{}", settings.redactor().mask(message));
  }

  private boolean isDue(String topic) {
    long now = System.nanoTime();
    Long last = lastWarned.get(topic);
    if (last != null && now - last < QUIET_NANOS) {
      return false;
    }
    lastWarned.put(topic, now);
    return true;
  }

  @Override
  public long sent() {
    return sent.get();
  }

  @Override
  public long retried() {
    return retried.get();
  }

  @Override
  public long spooled() {
    return spooled.get();
  }

  @Override
  public long dropped() {
    return dropped.get();
  }
}
