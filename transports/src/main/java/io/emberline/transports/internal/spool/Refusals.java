package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.outlet.Ledger;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The events that one destination has refused, kept for {@code resend} up to a size. */
final class Refusals {
  private final Spool spool;
  private final String destination;
  private final long maxBytes;
  private final Ledger ledger;
  private long bytes;

  Refusals(Spool spool, String destination, long maxBytes, Ledger ledger) {
    this.spool = spool;
    this.destination = destination;
    this.maxBytes = maxBytes;
    this.ledger = ledger;
  }

  long bytes() {
    return Math.min(bytes, maxBytes);
  }

  /** Looks at the disk, where other drivers and {@code resend} also make changes. */
  List<Parcel> measure() throws IOException {
    List<Parcel> parcels = new ArrayList<>();
    for (Folder folder : spool.setAside(destination::equals)) {
      parcels.addAll(folder.parcels());
    }
    bytes = parcels.stream().mapToLong(Parcel::diskBytes).sum();
    return parcels;
  }

  String add(Envelope event) {
    try {
      bytes += spool.setAside(event, destination).diskBytes();
      if (bytes > maxBytes) {
        trim();
      }
      return "it is set aside in " + spool;
    } catch (IOException e) {
      return "it could not be set aside (" + e + ")";
    }
  }

  private void trim() throws IOException {
    List<Parcel> parcels = measure();
    int removed = 0;
    while (removed < parcels.size() - 1 && bytes > maxBytes - maxBytes / 10) {
      Parcel oldest = parcels.get(removed++);
      bytes -= oldest.diskBytes();
      oldest.delete();
    }
    if (removed > 0) {
      ledger.warn(
          "refusals",
          "Removed the oldest "
              + removed
              + " refused event(s) from "
              + spool
              + ", where they may take a quarter of spark.emberline.spool.maxSize");
    }
  }
}
