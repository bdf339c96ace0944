package io.emberline.transports.internal.model;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.plugins.Plugins;
import io.emberline.transports.internal.send.SendResult;
import io.emberline.transports.internal.send.SendResult.Kind;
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
  /**
   * OpenLineage's S3 and GCS transports name an object after the event's millisecond, and say this
   * of a second event in it. Only a later time gets that one stored.
   */
  private static final String NAME_IS_TAKEN = ".*File with given name .* already exists.*";

  private static final int MAX_MILLIS_LATER = 1_000;

  private final EventModel model = new EventModel();
  private final Transport transport;

  private PlugInSender(TransportBuilder builder, Settings settings) {
    transport =
        Plugins.call(
            builder, () -> builder.build(Plugins.bind(settings, builder.getConfig().getClass())));
  }

  /** Finds the plug-in for the type, or complains with the built-in types and those found. */
  public static Supplier<Sender> find(Settings settings, List<String> builtIn) {
    String type = settings.get(TransportKeys.TYPE).orElse("");
    List<String> types = new ArrayList<>(builtIn);
    StringBuilder unusable = new StringBuilder();
    for (String className : Plugins.services(TransportBuilder.class)) {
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
    try {
      return List.of(emit(events.get(0)));
    } catch (IOException e) {
      return List.of(SendResult.of(Kind.REFUSED, "it could not be read as a run event"));
    }
  }

  private SendResult emit(Envelope envelope) throws IOException {
    String failure = "";
    for (int millisLater = 0; millisLater < MAX_MILLIS_LATER; millisLater++) {
      OpenLineage.RunEvent event = model.parse(envelope, millisLater);
      failure = Plugins.call(transport, () -> failureOf(event));
      if (failure.isEmpty()) {
        return SendResult.ACCEPTED;
      }
      if (!failure.matches(NAME_IS_TAKEN)) {
        break;
      }
    }
    return SendResult.of(Kind.SUSPECT, failure);
  }

  private String failureOf(OpenLineage.RunEvent event) {
    try {
      transport.emit(event);
      return "";
    } catch (Throwable e) { // code in Scala throws checked exceptions too
      return BadSetting.explain(e);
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
