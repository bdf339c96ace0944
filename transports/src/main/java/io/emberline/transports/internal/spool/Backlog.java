package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;

/** The undelivered events of one destination. Thread-safe. */
public interface Backlog {
  void add(Envelope event);

  /** Hears that a run has ended without an event. */
  default void forget(UUID run) {}

  /** Does what is due by the clock. It is to be called every few seconds. */
  default void tend() {}

  /** Makes some waiting events safe from a loss of power, and says whether there were any. */
  default boolean syncSome() {
    return false;
  }

  /** Makes sure that no crash brings back as open a run whose ending is about to be sent. */
  default void syncEndings() {}

  /** Takes over what ended applications have left. */
  default void adopt() {}

  /**
   * Lets the sender choose among the adopted events and this application's own, each oldest first.
   * Nothing changes meanwhile, and the events that it marks as being sent are not evicted.
   */
  List<SpooledEvent> choose(
      BiFunction<Collection<SpooledEvent>, Collection<SpooledEvent>, List<SpooledEvent>> chooser);

  /** Forgets an event and says whether it was still waiting. */
  boolean remove(SpooledEvent spooled);

  /** Keeps a copy of an event that was refused, and says in a few words what became of it. */
  String setAside(Envelope event);

  /** Lets go of the events that are left, and warns of them with the reason. */
  void close(String reason, Deadline deadline);
}
