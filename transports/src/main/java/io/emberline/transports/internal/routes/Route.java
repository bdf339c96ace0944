package io.emberline.transports.internal.routes;

import io.emberline.transports.internal.event.EventSink;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A destination whose settings have passed the quick checks, and the slower way to open it. */
public final class Route {
  private final String destination;
  private final Supplier<EventSink> opener;

  Route(String destination, Supplier<EventSink> opener) {
    this.destination = destination;
    this.opener = opener;
  }

  public static String describe(List<Route> routes) {
    return routes.stream().map(Route::destination).collect(Collectors.joining(" and "));
  }

  public String destination() {
    return destination;
  }

  public EventSink open() {
    return opener.get();
  }
}
