package io.emberline.transports.internal.send;

import io.emberline.transports.internal.spool.Parcel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Chooses the events to send next, never one ahead of an earlier event of its run. */
final class Wave {
  /** So few go one by one, in the order in which they came: an application's ending stays last. */
  private static final int SHORT_QUEUE = 8;

  private static final int SCAN_LIMIT = 2_000;

  private final Sender sender;
  private final Suspects suspects;
  private final long now;
  private long nextDue = Long.MAX_VALUE;

  Wave(Sender sender, Suspects suspects, long now) {
    this.sender = sender;
    this.suspects = suspects;
    this.now = now;
  }

  /** Returns when the first of the events that were passed over may be tried again. */
  long nextDue() {
    return nextDue;
  }

  List<Parcel> choose(Collection<Parcel> pending) {
    if (suspects.serverWorks()) {
      int limit =
          sender.keepsOrder() ? SCAN_LIMIT : Math.min(SCAN_LIMIT, pending.size() - SHORT_QUEUE);
      return due(pending, sender.width(), limit, !sender.keepsOrder());
    }
    List<Parcel> first = due(pending, 1, 0, true);
    if (first.isEmpty() || suspects.failures(first.get(0)) < 2) {
      return first;
    }
    // Only another event can show whether the fault is the server's.
    Parcel probe = first.get(0);
    for (Parcel other : due(pending, SCAN_LIMIT, SCAN_LIMIT, true)) {
      probe = suspects.failures(other) < suspects.failures(probe) ? other : probe;
    }
    return List.of(probe);
  }

  /** Returns the first event that is due, and more from among the first {@code limit}. */
  private List<Parcel> due(Collection<Parcel> pending, int width, int limit, boolean onePerRun) {
    List<Parcel> wave = new ArrayList<>();
    Set<UUID> heldBack = new HashSet<>();
    int position = 0;
    for (Parcel parcel : pending) {
      if (++position > limit && !wave.isEmpty()) {
        break;
      }
      if (heldBack.contains(parcel.runId())) {
        continue;
      }
      long notBefore = suspects.notBefore(parcel);
      if (notBefore > now) {
        nextDue = Math.min(nextDue, notBefore);
        heldBack.add(parcel.runId());
        continue;
      }
      wave.add(parcel);
      if (wave.size() == width) {
        break;
      }
      if (onePerRun) {
        heldBack.add(parcel.runId());
      }
    }
    return wave;
  }
}
