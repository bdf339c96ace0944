package io.emberline.transports.internal.send;

import io.emberline.transports.internal.spool.SpooledEvent;
import io.emberline.transports.internal.spool.TouchedDatasets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Says which events may go ahead of earlier ones that are left behind. Marquez keeps what it hears
 * last of a dataset, whatever the time in the event. So besides each run's order:
 *
 * <ul>
 *   <li>a DROP or RENAME and any other event that names its dataset never change places;
 *   <li>two endings that write one dataset change places only if the first is in trouble.
 * </ul>
 */
final class SendOrder {
  private final Set<UUID> runs = new HashSet<>();
  private final Set<UUID> troubledRuns = new HashSet<>();

  /** Read only when some event wants to pass them, which a healthy job's never do. */
  private final List<SpooledEvent> unread = new ArrayList<>();

  private final Set<Integer> named = new HashSet<>();
  private final Set<Integer> removed = new HashSet<>();
  private final Set<Integer> written = new HashSet<>();

  void leaveBehind(SpooledEvent event, boolean isInTrouble) {
    runs.add(event.runId());
    if (isInTrouble) {
      troubledRuns.add(event.runId());
    }
    unread.add(event);
  }

  boolean allows(SpooledEvent event) {
    if (runs.isEmpty() || runs.contains(event.runId())) {
      return runs.isEmpty();
    }
    for (SpooledEvent earlier : unread) {
      TouchedDatasets datasets = earlier.datasets();
      if (!troubledRuns.contains(earlier.runId()) && !crossesARemoval(datasets)) {
        written.addAll(datasets.written);
      }
      named.addAll(datasets.named);
      removed.addAll(datasets.removed);
    }
    unread.clear();
    return !crossesARemoval(event.datasets())
        && Collections.disjoint(written, event.datasets().written);
  }

  private boolean crossesARemoval(TouchedDatasets datasets) {
    return !Collections.disjoint(named, datasets.removed)
        || !Collections.disjoint(removed, datasets.named);
  }
}
