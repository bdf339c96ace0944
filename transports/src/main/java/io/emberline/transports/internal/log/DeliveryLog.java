package io.emberline.transports.internal.log;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Counters;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivery's one way to the log, which it keeps free of secrets and of terminal escapes. */
public final class DeliveryLog {
  private static final Logger LOG = LoggerFactory.getLogger("io.emberline.transports.Delivery");
  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Settings settings;
  private final Counters counters = new Counters();
  private final Map<String, Long> lastWarned = new ConcurrentHashMap<>();

  public DeliveryLog(Settings settings) {
    this.settings = settings;
  }

  public Counters counters() {
    return counters;
  }

  /** Counts a loss and warns of it, at most once a minute for each reason. */
  public void drop(int events, String reason) {
    counters.countDropped(events);
    warn(
        reason,
        "Dropped " + events + " lineage event(s), " + counters.dropped() + " so far: " + reason);
  }

  /** Warns at most once a minute for each topic, of which there must be few. */
  public void warn(String topic, String message) {
    long now = System.nanoTime();
    Long last = lastWarned.get(topic);
    if (last == null || now - last >= QUIET_NANOS) {
      lastWarned.put(topic, now);
      warn(message);
    }
  }

  public void warn(String message) {
    LOG.warn("{}", clean(message));
  }

  /** Says why a destination cannot be set up. */
  public void warnOfFallback(String destination, Throwable problem) {
    String context = problem instanceof BadSetting ? "" : "Cannot set up " + destination + ": ";
    warn(context + BadSetting.explain(problem) + "; lineage events go to the console");
  }

  public void inform(String message) {
    LOG.info("{}", clean(message));
  }

  /** A message may quote a server, a broker or a plug-in, whose text must stay text. */
  public String clean(String message) {
    return settings.redactor().mask(message).replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
  }
}
