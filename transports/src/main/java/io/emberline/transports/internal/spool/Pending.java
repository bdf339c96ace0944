package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Envelope;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** The undelivered events of one destination, oldest first, as their sender sees them. */
public interface Pending {
  /** Lets the sender choose parcels, which then stay put until its next choice. */
  List<Parcel> choose(Function<Collection<Parcel>, List<Parcel>> chooser);

  /** Forgets a parcel and says whether it was still pending. */
  boolean remove(Parcel parcel);

  /** Keeps a copy of an event that was refused, and says in a few words what became of it. */
  String setAside(Envelope event);
}
