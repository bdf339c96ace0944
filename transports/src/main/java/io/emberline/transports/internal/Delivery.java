package io.emberline.transports.internal;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Counters;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.routes.BackgroundRouter;
import io.emberline.transports.internal.routes.Route;
import java.time.Duration;
import java.util.List;

/** Gets events to the configured destinations without holding up the caller. Thread-safe. */
public final class Delivery implements AutoCloseable {
  private final DeliveryLog log;
  private final EventSink queues;
  private final String destination;
  private final Duration shutdownTimeout;
  private boolean closed;

  private Delivery(Settings settings) {
    log = new DeliveryLog(settings);
    shutdownTimeout = settings.get(Keys.SHUTDOWN_TIMEOUT);
    BackgroundRouter router = new BackgroundRouter(settings, log);
    List<Route> routes = router.routes();
    destination = Route.describe(routes);
    queues = router.start(routes);
  }

  /** Starts delivering. Never throws: bad settings get a warning, and the console is used. */
  public static Delivery open(Settings settings) {
    return new Delivery(settings);
  }

  /** Enqueues an event for each destination. A full queue sheds events and counts them. */
  public void send(Envelope event) {
    queues.write(List.of(event));
  }

  /** Names the destinations, without credentials. */
  public String destination() {
    return destination;
  }

  public Counters counters() {
    return log;
  }

  /** Waits up to {@code shutdown.timeout} for all destinations together. Safe to call twice. */
  @Override
  public void close() {
    closeBy(Deadline.after(shutdownTimeout));
  }

  /**
   * Writes every queued event to its spool, file or console, sends what time allows, and returns by
   * the deadline. Only local writing may pass a deadline that is under a second away, and for no
   * more than that second. Safe to call twice.
   */
  public synchronized void closeBy(Deadline deadline) {
    if (!closed) {
      closed = true;
      queues.close(deadline);
      if (log.dropped() > 0) {
        log.warn(log.dropped() + " lineage event(s) were dropped in all");
      }
    }
  }
}
