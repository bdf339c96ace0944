package io.emberline.transports.internal.routes;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys;
import io.emberline.transports.internal.http.HttpSender;
import io.emberline.transports.internal.kafka.KafkaSender;
import io.emberline.transports.internal.lines.FileSink;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.model.PlugInSender;
import io.emberline.transports.internal.model.TransformingSink;
import io.emberline.transports.internal.send.Sender;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Turns the {@code transport} settings into one route, which may lead to several destinations. */
public final class Router {
  private static final List<String> TYPES =
      List.of("console", "file", "http", "kafka", "composite", "transform");

  private final Custody custody;
  private final DeliveryLog log;
  private final boolean transforms;

  private Router(Custody custody, DeliveryLog log, boolean transforms) {
    this.custody = custody;
    this.log = log;
    this.transforms = transforms;
  }

  public static Route route(
      Settings settings, Custody custody, DeliveryLog log, boolean transforms) {
    Router router = new Router(custody, log, transforms);
    Settings transport = settings.at("transport");
    return router.joined(
        transport.names().isEmpty() ? List.of(custody.console()) : router.routes(transport));
  }

  private Route joined(List<Route> routes) {
    return new Route(
        routes.stream().map(Route::destination).collect(Collectors.joining(" and ")),
        () -> new FanOut(routes.stream().map(custody::open).collect(Collectors.toList())));
  }

  /** Returns a route for each destination; composites are flattened. */
  private List<Route> routes(Settings transport) {
    try {
      String type = transport.get(TransportKeys.TYPE).orElse("").toLowerCase(Locale.ROOT);
      return type.equals("composite") ? members(transport) : List.of(single(type, transport));
    } catch (RuntimeException | LinkageError e) {
      return List.of(custody.insteadOf(e));
    }
  }

  private List<Route> members(Settings composite) {
    Collection<Settings> members = composite.get(TransportKeys.Composite.MEMBERS).values();
    if (members.isEmpty()) {
      throw new BadSetting(composite, "transports", "transports.<name>.type for each member");
    }
    // Distinct, so that the console prints an event once.
    return members.stream()
        .flatMap(member -> routes(member).stream())
        .distinct()
        .collect(Collectors.toList());
  }

  private Route single(String type, Settings transport) {
    switch (type) {
      case "console":
        return custody.console();
      case "file":
        FileSink file = new FileSink(transport, custody::unwritten, log);
        return new Route(file.destination(), () -> file);
      case "http":
        return remote(
            HttpSender.destination(transport),
            HttpSender.identity(transport),
            () -> new HttpSender(transport));
      case "kafka":
        return remote(
            KafkaSender.destination(transport),
            KafkaSender.identity(transport),
            () -> new KafkaSender(transport));
      case "transform":
        Route behind = joined(routes(transport.get(TransportKeys.Transform.TRANSPORT)));
        return !transforms
            ? behind
            : new Route(
                behind.destination() + ", transformed",
                () -> new TransformingSink(transport, behind::open, custody::untransformed, log));
      default:
        Supplier<Sender> plugIn = PlugInSender.find(transport, TYPES);
        return remote("the '" + type + "' transport", List.of(transport.canonical()), plugIn);
    }
  }

  private Route remote(String name, List<Object> identity, Supplier<Sender> opener) {
    return new Route(name, () -> custody.acknowledged(new Remote(name, identity, opener)));
  }
}
