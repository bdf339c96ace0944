package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Envelope;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A fixed set of events in memory, for a caller that waits until they are sent. */
public final class MemoryBacklog implements Backlog {
  private final Map<SpooledEvent, Envelope> waiting = new LinkedHashMap<>();
  private final List<Envelope> refused = new ArrayList<>();

  public MemoryBacklog(List<Envelope> events) {
    events.forEach(
        event -> waiting.put(SpooledEvent.inMemory(0, event, event.json().length), event));
  }

  public Collection<Envelope> waiting() {
    return waiting.values();
  }

  public List<Envelope> refused() {
    return refused;
  }

  @Override
  public List<SpooledEvent> choose(Function<Collection<SpooledEvent>, List<SpooledEvent>> chooser) {
    return chooser.apply(waiting.keySet());
  }

  @Override
  public boolean remove(SpooledEvent spooled) {
    return waiting.remove(spooled) != null;
  }

  @Override
  public String setAside(Envelope event) {
    refused.add(event);
    return "the others go on";
  }
}
