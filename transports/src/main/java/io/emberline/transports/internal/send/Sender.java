package io.emberline.transports.internal.send;

import io.emberline.transports.internal.event.Envelope;
import java.util.List;

/** Makes one attempt at a few events and waits for the answers. Used by one thread. */
public interface Sender {
  /** Returns the results in order. It may stop early; the other events count as not tried. */
  List<SendResult> send(List<Envelope> events) throws InterruptedException;

  /** Returns how many events one call may be given. */
  default int width() {
    return 1;
  }

  /** Says whether the events of one call arrive in order; if not, each is of another run. */
  default boolean keepsOrder() {
    return false;
  }

  default void close() {}
}
