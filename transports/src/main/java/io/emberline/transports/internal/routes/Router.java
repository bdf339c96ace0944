package io.emberline.transports.internal.routes;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.http.HttpSender;
import io.emberline.transports.internal.kafka.KafkaSender;
import io.emberline.transports.internal.lines.ConsoleSink;
import io.emberline.transports.internal.lines.FileSink;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.model.PlugInSender;
import io.emberline.transports.internal.send.Sender;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Turns the {@code transport} settings into routes; a subclass decides who waits for whom. */
abstract class Router {
  private static final List<String> TYPES =
      List.of("console", "file", "http", "kafka", "composite", "transform");

  final Settings settings;
  final DeliveryLog log;
  final ConsoleSink console;
  final Route toConsole;

  Router(Settings settings, DeliveryLog log) {
    this.settings = settings;
    this.log = log;
    ConsoleSink sink = new ConsoleSink(settings, log);
    this.console = sink;
    this.toConsole = new Route(sink.destination(), () -> sink);
  }

  /** Returns the sink in front of a destination that acknowledges events. */
  abstract EventSink remote(String destination, String identity, Supplier<Sender> opener);

  /** Returns the sink that applies a block's transformer and feeds the routes behind it. */
  abstract EventSink transforming(Settings transport, List<Route> routes);

  /** Returns the sink for the events that a file cannot take. */
  abstract EventSink unwritable();

  /** Returns what stands in for a transport with bad settings, or throws. */
  abstract Route unusable(Throwable problem);

  /** Returns a route for each destination; composites are flattened. */
  public List<Route> routes() {
    Settings transport = settings.at("transport");
    return transport.names().isEmpty() ? List.of(toConsole) : routes(transport);
  }

  private List<Route> routes(Settings transport) {
    try {
      String type = transport.text("type").orElse("").toLowerCase(Locale.ROOT);
      return type.equals("composite") ? members(transport) : List.of(route(type, transport));
    } catch (RuntimeException | LinkageError e) {
      return List.of(unusable(e));
    }
  }

  private List<Route> members(Settings composite) {
    Settings members = composite.at("transports");
    if (members.names().isEmpty()) {
      throw new BadSetting(composite, "transports", "transports.<name>.type for each member");
    }
    List<Route> routes = new ArrayList<>();
    for (String name : members.names()) {
      for (Route route : routes(members.at(name))) {
        if (!routes.contains(route)) { // the console prints an event once
          routes.add(route);
        }
      }
    }
    return routes;
  }

  private Route route(String type, Settings transport) {
    switch (type) {
      case "console":
        return toConsole;
      case "file":
        FileSink file = new FileSink(transport, unwritable(), log);
        return new Route(file.destination(), () -> file);
      case "http":
        return remoteRoute(
            HttpSender.destination(transport),
            HttpSender.identity(transport),
            () -> new HttpSender(transport));
      case "kafka":
        return remoteRoute(
            KafkaSender.destination(transport),
            KafkaSender.identity(transport),
            () -> new KafkaSender(transport));
      case "transform":
        List<Route> behind = routes(transport.at("transport"));
        return new Route(
            Route.describe(behind) + ", transformed", () -> transforming(transport, behind));
      default:
        Supplier<Sender> plugIn = PlugInSender.find(transport, TYPES);
        return remoteRoute("the '" + type + "' transport", List.of(transport.canonical()), plugIn);
    }
  }

  private Route remoteRoute(String destination, List<Object> identity, Supplier<Sender> opener) {
    return new Route(destination, () -> remote(destination, identity.toString(), opener));
  }
}
