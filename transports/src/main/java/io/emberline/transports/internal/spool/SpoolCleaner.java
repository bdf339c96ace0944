package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.log.DeliveryLog;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Removes what no application is likely to send any more: the events of other destinations and the
 * refused ones once they are old, and those that earlier credentials left for this address once
 * they pass the size limit together.
 */
final class SpoolCleaner {
  private static final int MAX_AGE_DAYS = 30;

  private final Spool spool;
  private final DeliveryLog log;

  SpoolCleaner(Spool spool, DeliveryLog log) {
    this.spool = spool;
    this.log = log;
  }

  void clean(String destination, SpoolAddress address, long maxBytes) throws IOException {
    long oldest = System.currentTimeMillis() - Duration.ofDays(MAX_AGE_DAYS).toMillis();
    List<SpoolFolder> folders = spool.setAside(any -> true);
    folders.addAll(spool.unclaimed(other -> !other.equals(destination)));
    Collections.reverse(folders); // the newest use up the limit first
    long room = maxBytes;
    int expired = 0;
    int excess = 0;
    for (SpoolFolder folder : folders) {
      // A folder's time is that of the last event that came or went.
      if (folder.path.toFile().lastModified() < oldest) {
        expired += spool.remove(folder, log);
      } else if (!folder.isSetAside() && folder.address().equals(Optional.of(address))) {
        room -= folder.events().stream().mapToLong(SpooledEvent::diskBytes).sum();
        excess += room < 0 ? spool.remove(folder, log) : 0;
      }
    }
    warn(expired, "nobody has sent them for " + MAX_AGE_DAYS + " days");
    warn(excess, "they were left under other credentials, and pass spark.emberline.spool.maxSize");
  }

  private void warn(int removed, String reason) {
    if (removed > 0) {
      log.warn("Removed " + removed + " lineage event(s) from the spool " + spool + ": " + reason);
    }
  }
}
