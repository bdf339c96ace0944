package io.emberline.transports.internal.event;

import java.util.List;

/** Takes a destination's events in order, from one thread, and counts what becomes of each. */
public interface EventSink {
  void write(List<Envelope> events);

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
