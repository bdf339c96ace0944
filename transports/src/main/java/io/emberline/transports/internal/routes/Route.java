package io.emberline.transports.internal.routes;

import io.emberline.transports.internal.event.EventSink;
import java.util.function.Supplier;

/** A destination whose settings have passed the quick checks, and the slower way to open it. */
public final class Route {
  private final String destination;
  private final Supplier<EventSink> opener;

  public Route(String destination, Supplier<EventSink> opener) {
    this.destination = destination;
    this.opener = opener;
  }

  public String destination() {
    return destination;
  }

  public EventSink open() {
    return opener.get();
  }
}
