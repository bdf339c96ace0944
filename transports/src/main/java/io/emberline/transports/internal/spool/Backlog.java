package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;

/** The undelivered events of one destination. Thread-safe. */
public interface Backlog {
  void add(Envelope event);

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
