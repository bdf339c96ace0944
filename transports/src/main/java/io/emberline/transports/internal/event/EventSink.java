package io.emberline.transports.internal.event;

import java.util.List;
import java.util.UUID;

/** Takes a destination's events in order, from one thread, and counts what becomes of each. */
public interface EventSink {
  void write(List<Envelope> events);

  /** Hears that a run has ended although its ending will not come, so that none is made up. */
  default void forget(UUID run) {}

  /**
   * Hears that somebody is waiting, and says whether nothing is left that is worth the wait. Any
   * thread may call it, and it never blocks.
   */
  default boolean hurry() {
    return true;
  }

  /** Begins to close on the sink's own thread, if it has one, so that several close at once. */
  default void beginClosing(Deadline deadline) {}

  /** Stops sending, keeps what is left, and lets go of everything by the deadline. */
  default void close(Deadline deadline) {}
}
