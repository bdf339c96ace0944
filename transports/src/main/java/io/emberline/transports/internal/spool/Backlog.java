package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Envelope;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** The undelivered events of one destination, oldest first, as their sender sees them. */
public interface Backlog {
  /** Lets the sender choose events, which then stay put until its next choice. */
  List<SpooledEvent> choose(Function<Collection<SpooledEvent>, List<SpooledEvent>> chooser);

  /** Forgets a spooled and says whether it was still pending. */
  boolean remove(SpooledEvent spooled);

  /** Keeps a copy of an event that was refused, and says in a few words what became of it. */
  String setAside(Envelope event);
}
