package io.emberline.transports.internal.routes;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import java.util.List;
import java.util.UUID;

/** Gives each event to several sinks. */
final class FanOut implements EventSink {
  private final List<EventSink> sinks;

  FanOut(List<EventSink> sinks) {
    this.sinks = sinks;
  }

  @Override
  public void write(List<Envelope> events) {
    for (EventSink sink : sinks) {
      sink.write(events);
    }
  }

  @Override
  public void forget(UUID run) {
    sinks.forEach(sink -> sink.forget(run));
  }

  @Override
  public boolean hurry() {
    boolean allDone = true;
    for (EventSink sink : sinks) {
      allDone &= sink.hurry();
    }
    return allDone;
  }

  @Override
  public void close(Deadline deadline) {
    sinks.forEach(sink -> sink.beginClosing(deadline));
    sinks.forEach(sink -> sink.close(deadline));
  }
}
