package io.emberline.transports.internal.send;

import io.emberline.transports.internal.spool.SpooledEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Chooses the events to send next, never one ahead of an earlier event of its run. */
final class SendSelector {
  /** So few go one by one, in the order in which they came: an application's ending stays last. */
  private static final int SHORT_QUEUE = 8;

  private static final int SCAN_LIMIT = 2_000;

  private final Sender sender;
  private final PoisonEventDetector detector;
  private final long now;
  private long nextDue = Long.MAX_VALUE;

  SendSelector(Sender sender, PoisonEventDetector detector, long now) {
    this.sender = sender;
    this.detector = detector;
    this.now = now;
  }

  /** Returns when the first of the events that were passed over may be tried again. */
  long nextDue() {
    return nextDue;
  }

  List<SpooledEvent> choose(Collection<SpooledEvent> pending) {
    if (detector.serverWorks()) {
      int limit =
          sender.keepsOrder() ? SCAN_LIMIT : Math.min(SCAN_LIMIT, pending.size() - SHORT_QUEUE);
      return due(pending, sender.width(), limit, !sender.keepsOrder());
    }
    List<SpooledEvent> first = due(pending, 1, 0, true);
    if (first.isEmpty() || detector.failures(first.get(0)) < 2) {
      return first;
    }
    // Only another event can show whether the fault is the server's.
    SpooledEvent probe = first.get(0);
    for (SpooledEvent other : due(pending, SCAN_LIMIT, SCAN_LIMIT, true)) {
      probe = detector.failures(other) < detector.failures(probe) ? other : probe;
    }
    return List.of(probe);
  }

  /** Returns the first event that is due, and more from among the first {@code limit}. */
  private List<SpooledEvent> due(
      Collection<SpooledEvent> pending, int width, int limit, boolean onePerRun) {
    List<SpooledEvent> wave = new ArrayList<>();
    Set<UUID> heldBack = new HashSet<>();
    int position = 0;
    for (SpooledEvent spooled : pending) {
      if (++position > limit && !wave.isEmpty()) {
        break;
      }
      if (heldBack.contains(spooled.runId())) {
        continue;
      }
      long notBefore = detector.notBefore(spooled);
      if (notBefore > now) {
        nextDue = Math.min(nextDue, notBefore);
        heldBack.add(spooled.runId());
        continue;
      }
      wave.add(spooled);
      if (wave.size() == width) {
        break;
      }
      if (onePerRun) {
        heldBack.add(spooled.runId());
      }
    }
    return wave;
  }
}
