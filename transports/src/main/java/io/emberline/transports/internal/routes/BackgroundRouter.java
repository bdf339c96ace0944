package io.emberline.transports.internal.routes;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.model.TransformingSink;
import io.emberline.transports.internal.queue.DestinationWorker;
import io.emberline.transports.internal.send.SendResult;
import io.emberline.transports.internal.send.Sender;
import io.emberline.transports.internal.send.SpoolingSink;
import io.emberline.transports.internal.spool.Spool;
import io.emberline.transports.internal.spool.SpoolBacklog;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Routes for a running job: each has its own queue, and the console stands in for a bad one. */
public final class BackgroundRouter extends Router {

  public BackgroundRouter(Settings settings, DeliveryLog log) {
    super(settings, log);
  }

  /** Starts a thread for each route, and returns a sink that only enqueues. */
  public EventSink start(List<Route> routes) {
    List<DestinationWorker> outlets = new ArrayList<>();
    routes.forEach(
        route -> outlets.add(DestinationWorker.start(route.destination(), () -> open(route), log)));
    return new EventSink() {
      @Override
      public void write(List<Envelope> events) {
        for (DestinationWorker outlet : outlets) {
          for (Envelope event : events) {
            outlet.offer(event);
          }
        }
      }

      @Override
      public void close(Deadline deadline) {
        DestinationWorker.closeAll(outlets, deadline);
      }
    };
  }

  private EventSink open(Route route) {
    try {
      return route.open();
    } catch (Throwable e) {
      log.warnOfFallback(route.destination(), e);
      return console;
    }
  }

  @Override
  EventSink remote(String destination, String identity, Supplier<Sender> opener) {
    long maxBytes = settings.get(Keys.SPOOL_MAX_SIZE);
    SpoolBacklog backlog =
        new SpoolBacklog(new Spool(Spool.directory(settings)), identity, maxBytes, log);
    SendResult closed = SendResult.of(SendResult.Kind.MISCONFIGURED, "the console is closed");
    Sender printer = events -> List.of(console.print(events.get(0)) ? SendResult.ACCEPTED : closed);
    return SpoolingSink.start(destination, opener, printer, backlog, log);
  }

  @Override
  EventSink transforming(Settings transport, List<Route> routes) {
    return new TransformingSink(transport, () -> start(routes), event -> log.countDropped(), log);
  }

  @Override
  EventSink unwritable() {
    return console.asJson();
  }

  @Override
  Route unusable(Throwable problem) {
    log.warnOfFallback("the transport", problem);
    return toConsole;
  }
}
