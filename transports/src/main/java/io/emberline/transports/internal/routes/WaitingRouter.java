package io.emberline.transports.internal.routes;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.model.TransformingSink;
import io.emberline.transports.internal.send.Sender;
import io.emberline.transports.internal.send.WaitingSink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Routes for a caller that waits: nothing is queued, and nothing stands in for a bad route. */
public final class WaitingRouter extends Router {
  private final Duration patience;
  private final boolean transforms;
  private final Consumer<Collection<Envelope>> refused;
  private final Consumer<Collection<Envelope>> undelivered;

  public WaitingRouter(
      Settings settings,
      DeliveryLog log,
      Duration patience,
      boolean transforms,
      Consumer<Collection<Envelope>> refused,
      Consumer<Collection<Envelope>> undelivered) {
    super(settings, log);
    this.patience = patience;
    this.transforms = transforms;
    this.refused = refused;
    this.undelivered = undelivered;
  }

  /** Opens the routes, and returns a sink that serves them one after another. */
  public EventSink open(List<Route> routes) {
    List<EventSink> sinks = new ArrayList<>();
    try {
      routes.forEach(route -> sinks.add(route.equals(toConsole) ? this::print : route.open()));
    } catch (RuntimeException | LinkageError e) {
      sinks.forEach(sink -> sink.close(Deadline.after(patience)));
      throw complaint(e);
    }
    return new EventSink() {
      @Override
      public void write(List<Envelope> events) {
        sinks.forEach(sink -> sink.write(events));
      }

      @Override
      public void close(Deadline deadline) {
        sinks.forEach(sink -> sink.close(deadline));
      }
    };
  }

  private void print(List<Envelope> events) {
    for (int i = 0; i < events.size(); i++) {
      if (!console.print(events.get(i))) {
        undelivered.accept(events.subList(i, events.size()));
        return;
      }
    }
  }

  @Override
  EventSink remote(String destination, String identity, Supplier<Sender> opener) {
    return new WaitingSink(
        destination,
        opener.get(),
        patience,
        batch -> {
          refused.accept(batch.refused());
          undelivered.accept(batch.waiting());
        },
        log);
  }

  @Override
  EventSink transforming(Settings transport, List<Route> routes) {
    return transforms
        ? new TransformingSink(
            transport, () -> open(routes), event -> refused.accept(List.of(event)), log)
        : open(routes);
  }

  @Override
  EventSink unwritable() {
    return undelivered::accept;
  }

  @Override
  Route unusable(Throwable problem) {
    throw complaint(problem);
  }

  private BadSetting complaint(Throwable problem) {
    return new BadSetting(settings.redactor().mask(BadSetting.explain(problem)));
  }
}
