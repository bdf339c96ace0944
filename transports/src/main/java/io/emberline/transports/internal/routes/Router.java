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
import io.emberline.transports.internal.spool.SpoolAddress;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Turns the {@code transport} settings into one route, which may lead to several destinations. */
public final class Router {
  private static final List<String> TYPES =
      List.of("console", "file", "http", "kafka", "composite", "transform");

  private final Custody custody;
  private final DeliveryLog log;
  private final Consumer<Remote> remotes;

  private Router(Custody custody, DeliveryLog log, Consumer<Remote> remotes) {
    this.custody = custody;
    this.log = log;
    this.remotes = remotes;
  }

  /** Also tells {@code remotes} of each destination on the route that has a spool. */
  public static Route route(
      Settings settings, Custody custody, DeliveryLog log, Consumer<Remote> remotes) {
    Router router = new Router(custody, log, remotes);
    try {
      TransformerSettings.requireNoneBeside(settings, "transport");
    } catch (BadSetting e) {
      return router.joined(List.of(custody.withholding(e)));
    }
    Settings transport = settings.at("transport");
    boolean isUnset = transport.names().isEmpty() && !TransformerSettings.appearIn(transport);
    return router.joined(isUnset ? List.of(custody.console()) : router.routes(transport));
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
      if (type.equals("transform")) {
        TransformerSettings.requireKnown(transport);
      } else if (TYPES.contains(type)) {
        TransformerSettings.requireNoneBeside(transport, "transports");
      }
      return type.equals("composite") ? members(transport) : List.of(single(type, transport));
    } catch (RuntimeException | LinkageError e) {
      return List.of(
          TransformerSettings.appearIn(transport) ? custody.withholding(e) : custody.insteadOf(e));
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
            HttpSender.address(transport),
            HttpSender.identity(transport),
            () -> new HttpSender(transport));
      case "kafka":
        return remote(
            KafkaSender.destination(transport),
            KafkaSender.destination(transport),
            KafkaSender.identity(transport),
            () -> new KafkaSender(transport));
      case "transform":
        return transformed(transport);
      default:
        Supplier<Sender> plugIn = PlugInSender.find(transport, TYPES);
        // Nothing tells a plug-in's address from its credentials.
        String all = transport.canonical();
        return remote("the '" + type + "' transport", all, List.of(all), plugIn);
    }
  }

  private Route transformed(Settings transform) {
    String className = TransformingSink.className(transform);
    Route behind = joined(routes(transform.get(TransportKeys.Transform.TRANSPORT)));
    return new Route(
        behind.destination() + ", transformed",
        () -> {
          try {
            return new TransformingSink(transform, behind::open, custody::untransformed, log);
          } catch (BadSetting e) {
            return custody.withholding(e).open();
          } catch (Throwable e) { // its initialize may throw anything
            String problem = "Cannot set up " + className + ": " + BadSetting.explain(e);
            return custody.withholding(new BadSetting(problem)).open();
          }
        });
  }

  private Route remote(String name, String place, List<Object> identity, Supplier<Sender> opener) {
    Remote remote = new Remote(SpoolAddress.of(place, log.clean(name)), identity, opener);
    remotes.accept(remote);
    return new Route(name, () -> custody.acknowledged(remote));
  }
}
