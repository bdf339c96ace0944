package io.emberline.transports.internal.model;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.plugins.Plugins;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.transports.EventTransformer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Passes events through the user's transformer, once, before they are queued or spooled. */
public final class TransformingSink implements EventSink {
  private final EventModel model = new EventModel();
  private final EventTransformer transformer;
  private final EventSink next;
  private final Consumer<Envelope> failed;
  private final DeliveryLog log;

  public TransformingSink(
      Settings transport, Supplier<EventSink> next, Consumer<Envelope> failed, DeliveryLog log) {
    this.failed = failed;
    this.transformer = transformer(transport);
    this.next = next.get();
    this.log = log;
  }

  private static EventTransformer transformer(Settings transport) {
    String expected = "the name of an EventTransformer class";
    String className = BadSetting.require(transport, TransportKeys.Transform.CLASS, expected);
    EventTransformer transformer;
    try {
      transformer = Plugins.instantiate(className, EventTransformer.class);
    } catch (IllegalArgumentException e) {
      throw new BadSetting(transport, "transformerClass", expected + " (" + e.getMessage() + ")");
    }
    return Plugins.call(
        transformer,
        () -> {
          transformer.initialize(
              new LinkedHashMap<>(transport.get(TransportKeys.Transform.PROPERTIES)));
          return transformer;
        });
  }

  @Override
  public void write(List<Envelope> events) {
    List<Envelope> transformed = new ArrayList<>();
    for (Envelope envelope : events) {
      try {
        OpenLineage.RunEvent event = model.parse(envelope, 0);
        OpenLineage.RunEvent result = Plugins.call(transformer, () -> transformer.transform(event));
        if (result != null) {
          transformed.add(model.serialise(result));
        }
      } catch (Throwable e) { // Scala's assert throws an Error
        // Not passed on as it is: the transformer may be there to remove something.
        failed.accept(envelope);
        String name = transformer.getClass().getName();
        log.warn(
            name, "Dropped a lineage event because " + name + " failed: " + BadSetting.explain(e));
      }
    }
    next.write(transformed);
  }

  @Override
  public boolean hurry() {
    return next.hurry();
  }

  @Override
  public void close(Deadline deadline) {
    next.close(deadline);
  }
}
