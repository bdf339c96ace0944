package io.emberline.transports.internal.outlet;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import java.util.List;

/** Takes a destination's events in order, on one thread, and accounts for each in the ledger. */
public interface Sink {
  void write(List<Envelope> events);

  /** Finishes what can be finished by the deadline and lets go of everything. */
  default void close(Deadline deadline) {}
}
