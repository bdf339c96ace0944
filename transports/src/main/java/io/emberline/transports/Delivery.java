package io.emberline.transports;

import io.emberline.transports.internal.outlet.Deadline;
import io.emberline.transports.internal.outlet.Ledger;
import io.emberline.transports.internal.outlet.Sink;
import io.emberline.transports.internal.routes.BackgroundRouter;
import io.emberline.transports.internal.routes.Route;
import io.emberline.transports.settings.Settings;
import java.time.Duration;
import java.util.List;

/** Gets events to the configured destinations without holding up the caller. Thread-safe. */
public final class Delivery implements AutoCloseable {
  private final Ledger ledger;
  private final Sink queues;
  private final String destination;
  private final Duration shutdownTimeout;
  private boolean closed;

  private Delivery(Settings settings) {
    ledger = new Ledger(settings);
    shutdownTimeout = shutdownTimeout(settings);
    BackgroundRouter router = new BackgroundRouter(settings, ledger);
    List<Route> routes = router.routes();
    destination = Route.describe(routes);
    queues = router.start(routes);
  }

  static Duration shutdownTimeout(Settings settings) {
    return settings.duration("emberline.shutdown.timeout", Duration.ofSeconds(10));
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
    return ledger;
  }

  /** Waits up to {@code shutdown.timeout} for all destinations together. Safe to call twice. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      queues.close(Deadline.after(shutdownTimeout));
      if (ledger.dropped() > 0) {
        ledger.warn(ledger.dropped() + " lineage event(s) were dropped in all");
      }
    }
  }
}
