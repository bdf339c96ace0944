package io.emberline.transports;

import io.emberline.transports.internal.lines.ConsoleSink;
import io.emberline.transports.internal.lines.FileSink;
import io.emberline.transports.internal.outlet.BadSetting;
import io.emberline.transports.internal.outlet.Deadline;
import io.emberline.transports.internal.outlet.Ledger;
import io.emberline.transports.internal.outlet.Outlet;
import io.emberline.transports.settings.Settings;
import java.time.Duration;
import java.util.List;

/** Gets events to the configured destinations without holding up the caller. Thread-safe. */
public final class Delivery implements AutoCloseable {
  private final Ledger ledger;
  private final List<Outlet> outlets;
  private final String destination;
  private final Duration shutdownTimeout;
  private boolean closed;

  private Delivery(Settings settings) {
    ledger = new Ledger(settings);
    shutdownTimeout = settings.duration("emberline.shutdown.timeout", Duration.ofSeconds(10));
    ConsoleSink console = new ConsoleSink(settings, ledger);
    FileSink file = null;
    try {
      if (settings.choice("transport.type", "console", List.of("console", "file")).equals("file")) {
        file = new FileSink(settings.at("transport"), console, ledger);
      }
    } catch (BadSetting e) {
      ledger.warn(e.getMessage() + "; events go to the console");
    }
    FileSink chosen = file;
    destination = chosen == null ? console.destination() : chosen.destination();
    outlets = List.of(Outlet.start(destination, () -> chosen == null ? console : chosen, ledger));
  }

  /** Starts delivering. Never throws: bad settings get a warning, and the console is used. */
  public static Delivery open(Settings settings) {
    return new Delivery(settings);
  }

  /** Enqueues an event for each destination. A full queue sheds events and counts them. */
  public void send(Envelope event) {
    for (Outlet outlet : outlets) {
      outlet.offer(event);
    }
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
      Outlet.closeAll(outlets, Deadline.after(shutdownTimeout));
      if (ledger.dropped() > 0) {
        ledger.warn(ledger.dropped() + " lineage event(s) were dropped in all");
      }
    }
  }
}
