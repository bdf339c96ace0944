package io.emberline.transports.internal.event;

import java.util.List;

/** Takes a destination's events in order, on one thread, and accounts for each in the log. */
public interface EventSink {
  void write(List<Envelope> events);

  /** Finishes what can be finished by the deadline and lets go of everything. */
  default void close(Deadline deadline) {}
}
