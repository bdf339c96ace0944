package io.emberline.transports.internal.routes;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.model.TransformingSink;
import io.emberline.transports.internal.outlet.Ledger;
import io.emberline.transports.internal.outlet.Outlet;
import io.emberline.transports.internal.outlet.Sink;
import io.emberline.transports.internal.send.Outcome;
import io.emberline.transports.internal.send.Sender;
import io.emberline.transports.internal.send.SpoolingSink;
import io.emberline.transports.internal.spool.Backlog;
import io.emberline.transports.internal.spool.Spool;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Routes for a running job: each has its own queue, and the console stands in for a bad one. */
public final class BackgroundRouter extends Router {

  public BackgroundRouter(Settings settings, Ledger ledger) {
    super(settings, ledger);
  }

  /** Starts a thread for each route, and returns a sink that only enqueues. */
  public Sink start(List<Route> routes) {
    List<Outlet> outlets = new ArrayList<>();
    routes.forEach(
        route -> outlets.add(Outlet.start(route.destination(), () -> open(route), ledger)));
    return new Sink() {
      @Override
      public void write(List<Envelope> events) {
        for (Outlet outlet : outlets) {
          for (Envelope event : events) {
            outlet.offer(event);
          }
        }
      }

      @Override
      public void close(Deadline deadline) {
        Outlet.closeAll(outlets, deadline);
      }
    };
  }

  private Sink open(Route route) {
    try {
      return route.open();
    } catch (Throwable e) {
      ledger.warnOfFallback(route.destination(), e);
      return console;
    }
  }

  @Override
  Sink remote(String destination, String identity, Supplier<Sender> opener) {
    long maxBytes = settings.get(Keys.SPOOL_MAX_SIZE);
    Backlog backlog = new Backlog(new Spool(Spool.directory(settings)), identity, maxBytes, ledger);
    Outcome closed = Outcome.of(Outcome.Kind.MISCONFIGURED, "the console is closed");
    Sender printer = events -> List.of(console.print(events.get(0)) ? Outcome.ACCEPTED : closed);
    return SpoolingSink.start(destination, opener, printer, backlog, ledger);
  }

  @Override
  Sink transforming(Settings transport, List<Route> routes) {
    return new TransformingSink(
        transport, () -> start(routes), event -> ledger.countDropped(), ledger);
  }

  @Override
  Sink unwritable() {
    return console.asJson();
  }

  @Override
  Route unusable(Throwable problem) {
    ledger.warnOfFallback("the transport", problem);
    return toConsole;
  }
}
