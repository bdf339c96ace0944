package io.emberline.transports.internal.send;

import io.emberline.transports.internal.event.Envelope;
import java.util.List;

/** Makes one attempt at a few events and waits for the answers. */
public interface Sender {
  /** Returns the results in order. It may stop early; the other events count as not tried. */
  List<SendResult> send(List<Envelope> events) throws InterruptedException;

  /** Returns how many events one call may be given. They must arrive in their order. */
  default int batchSize() {
    return 1;
  }

  /** Returns how many threads may call at once. */
  default int lanes() {
    return 1;
  }

  default void close() {}
}
