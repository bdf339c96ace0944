package io.emberline.examples.transport;

import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.transports.EventTransformer;
import org.jspecify.annotations.Nullable;

/** For {@code transport.type=transform}: passes on only the event that ends a run. */
public final class EndingsOnly implements EventTransformer {
  @Override
  public @Nullable RunEvent transform(RunEvent event) {
    RunEvent.EventType type = event.getEventType();
    return type == RunEvent.EventType.START || type == RunEvent.EventType.RUNNING ? null : event;
  }
}
