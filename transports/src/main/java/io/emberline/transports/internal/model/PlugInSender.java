package io.emberline.transports.internal.model;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.plugins.Plugins;
import io.emberline.transports.internal.send.SendResult;
import io.emberline.transports.internal.send.Sender;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.transports.Transport;
import io.openlineage.client.transports.TransportBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Sends through a third party's transport; an event counts as sent when {@code emit} returns. */
public final class PlugInSender implements Sender {
  private final EventModel model = new EventModel();
  private final Transport transport;

  private PlugInSender(TransportBuilder builder, Settings settings) {
    transport =
        Plugins.call(
            builder, () -> builder.build(Plugins.bind(settings, builder.getConfig().getClass())));
  }

  /** Finds the plug-in for the type, or complains with the built-in types and those found. */
  public static Supplier<Sender> find(Settings settings, List<String> builtIn) {
    String type = settings.text("type").orElse("");
    List<String> types = new ArrayList<>(builtIn);
    StringBuilder unusable = new StringBuilder();
    for (String className : Plugins.transportBuilders()) {
      try {
        TransportBuilder builder = Plugins.instantiate(className, TransportBuilder.class);
        if (type.equalsIgnoreCase(builder.getType())) {
          return () -> new PlugInSender(builder, settings);
        }
        types.add(builder.getType());
      } catch (RuntimeException | LinkageError e) {
        unusable.append(" (").append(e.getMessage()).append(')');
      }
    }
    throw new BadSetting(settings, "type", "one of " + String.join(", ", types) + unusable);
  }

  @Override
  public List<SendResult> send(List<Envelope> events) {
    OpenLineage.RunEvent event;
    try {
      event = model.parse(events.get(0));
    } catch (IOException e) {
      return List.of(SendResult.of(Kind.REFUSED, "it could not be read as a run event"));
    }
    return List.of(Plugins.call(transport, () -> emit(event)));
  }

  private SendResult emit(OpenLineage.RunEvent event) {
    try {
      transport.emit(event);
      return SendResult.ACCEPTED;
    } catch (Throwable e) { // code in Scala throws checked exceptions too
      return SendResult.of(Kind.SUSPECT, BadSetting.explain(e));
    }
  }

  @Override
  public void close() {
    Plugins.call(
        transport,
        () -> {
          try {
            transport.close();
            return transport;
          } catch (Exception e) {
            throw new IllegalStateException("the transport could not be closed", e);
          }
        });
  }
}
