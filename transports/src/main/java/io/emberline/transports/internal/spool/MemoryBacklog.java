package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.DeliveryLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Events that are stored elsewhere, held in memory while a caller waits for them to be sent. */
public final class MemoryBacklog implements Backlog {
  private final Map<SpooledEvent, Envelope> waiting = new LinkedHashMap<>();
  private final Consumer<Envelope> refused;
  private final String destination;
  private final DeliveryLog log;
  private boolean gaveUp;

  public MemoryBacklog(Consumer<Envelope> refused, String destination, DeliveryLog log) {
    this.refused = refused;
    this.destination = destination;
    this.log = log;
  }

  @Override
  public synchronized void add(Envelope event) {
    waiting.put(SpooledEvent.inMemory(0, event, event.json().length), event);
  }

  @Override
  public synchronized List<SpooledEvent> choose(
      BiFunction<Collection<SpooledEvent>, Collection<SpooledEvent>, List<SpooledEvent>> chooser) {
    return chooser.apply(List.of(), waiting.keySet());
  }

  @Override
  public synchronized boolean remove(SpooledEvent spooled) {
    return waiting.remove(spooled) != null;
  }

  @Override
  public String setAside(Envelope event) {
    refused.accept(event);
    return "the others go on";
  }

  /** Takes back the events that still wait. */
  public synchronized List<Envelope> clear() {
    List<Envelope> left = new ArrayList<>(waiting.values());
    waiting.clear();
    gaveUp |= !left.isEmpty();
    return left;
  }

  @Override
  public synchronized void close(String reason, Deadline deadline) {
    if (gaveUp) {
      log.warn("Gave up sending to " + destination + ": " + reason);
    }
  }
}
