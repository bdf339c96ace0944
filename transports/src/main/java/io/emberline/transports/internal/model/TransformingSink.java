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
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes events through the user's transformer, once, before they are queued or spooled. */
public final class TransformingSink implements EventSink {
  private static final String EXPECTED = "the name of an EventTransformer class";

  private final EventModel model = new EventModel();
  private final EventTransformer transformer;
  private final EventSink next;
  private final Consumer<Envelope> failed;
  private final DeliveryLog log;
  private final EventSink withheld;

  /** The id under which each open run was passed on. */
  private final Map<UUID, UUID> openRuns = new HashMap<>();

  public TransformingSink(
      Settings transport, Supplier<EventSink> next, Consumer<Envelope> failed, DeliveryLog log) {
    this.failed = failed;
    this.transformer = transformer(transport);
    this.withheld = new WithholdingSink(transformer.getClass().getName() + " failed on them", log);
    this.next = next.get();
    this.log = log;
  }

  /** Returns the name of the transformer, without loading it. */
  public static String className(Settings transport) {
    return BadSetting.require(transport, TransportKeys.Transform.CLASS, EXPECTED);
  }

  private static EventTransformer transformer(Settings transport) {
    EventTransformer transformer;
    try {
      transformer = Plugins.instantiate(className(transport), EventTransformer.class);
    } catch (IllegalArgumentException e) {
      throw new BadSetting(transport, "transformerClass", EXPECTED + " (" + e.getMessage() + ")");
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
    for (Envelope event : events) {
      Envelope result = transform(event);
      if (result != null) {
        next.write(List.of(result));
        if (!result.isEnding()) {
          openRuns.put(event.runId(), result.runId());
        } else {
          openRuns.remove(event.runId(), result.runId());
        }
      }
      if (event.isEnding()) {
        forget(event.runId());
      }
    }
  }

  private @Nullable Envelope transform(Envelope envelope) {
    try {
      OpenLineage.RunEvent event = model.parse(envelope, 0);
      OpenLineage.RunEvent result = Plugins.call(transformer, () -> transformer.transform(event));
      return result == null ? null : model.serialise(result).madeFrom(envelope);
    } catch (Throwable e) { // Scala's assert throws an Error
      // Not passed on as it is: the transformer may be there to remove something.
      failed.accept(envelope);
      withheld.write(List.of(envelope));
      String name = transformer.getClass().getName();
      log.warn(name, "A lineage event is withheld, because " + name + " failed with " + place(e));
      return null;
    }
  }

  /** Leaves out the message, which may quote what the transformer was to remove. */
  private String place(Throwable failure) {
    return failure.getClass().getName()
        + Arrays.stream(failure.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith(transformer.getClass().getName()))
            .findFirst()
            .map(frame -> " at " + frame)
            .orElse("");
  }

  @Override
  public void forget(UUID run) {
    UUID passedOn = openRuns.remove(run);
    if (passedOn != null) {
      next.forget(passedOn);
    }
  }

  @Override
  public boolean hurry() {
    return next.hurry();
  }

  @Override
  public void close(Deadline deadline) {
    withheld.close(deadline);
    next.close(deadline);
  }
}
