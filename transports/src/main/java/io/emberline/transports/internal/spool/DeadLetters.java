package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.DeliveryLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The events that one destination has refused, kept for {@code resend} up to a size. */
final class DeadLetters {
  private final Spool spool;
  private final String destination;
  private final SpoolAddress address;
  private final long maxBytes;
  private final DeliveryLog log;
  private long bytes;

  DeadLetters(
      Spool spool, String destination, SpoolAddress address, long maxBytes, DeliveryLog log) {
    this.spool = spool;
    this.destination = destination;
    this.address = address;
    this.maxBytes = maxBytes;
    this.log = log;
  }

  long bytes() {
    return Math.min(bytes, maxBytes);
  }

  /** Looks at the disk, where other drivers and {@code resend} also make changes. */
  List<SpooledEvent> measure() throws IOException {
    List<SpooledEvent> events = new ArrayList<>();
    for (SpoolFolder folder : spool.setAside(destination::equals)) {
      events.addAll(folder.events());
    }
    bytes = events.stream().mapToLong(SpooledEvent::diskBytes).sum();
    return events;
  }

  String add(Envelope event) {
    try {
      bytes += spool.setAside(event, destination, Optional.of(address)).diskBytes();
      if (bytes > maxBytes) {
        trim();
      }
      return "it is set aside in " + spool;
    } catch (IOException e) {
      return "it could not be set aside (" + e + ")";
    }
  }

  private void trim() throws IOException {
    List<SpooledEvent> events = measure();
    int removed = 0;
    while (removed < events.size() - 1 && bytes > maxBytes - maxBytes / 10) {
      SpooledEvent oldest = events.get(removed++);
      bytes -= oldest.diskBytes();
      oldest.delete();
    }
    if (removed > 0) {
      log.warn(
          "refusals",
          "Removed the oldest "
              + removed
              + " refused event(s) from "
              + spool
              + ", where they may take a quarter of spark.emberline.spool.maxSize");
    }
  }
}
