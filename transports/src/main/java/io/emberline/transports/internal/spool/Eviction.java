package io.emberline.transports.internal.spool;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Chooses what goes at a limit: RUNNING events, then the oldest whole runs, open ones last. */
final class Eviction {
  private final Collection<Parcel> parcels;
  private final ToLongFunction<Parcel> weight;
  private final Set<Parcel> victims = new LinkedHashSet<>();
  private long excess;

  private Eviction(Collection<Parcel> parcels, ToLongFunction<Parcel> weight, long excess) {
    this.parcels = parcels;
    this.weight = weight;
    this.excess = excess;
  }

  /**
   * Returns parcels that together weigh at least {@code excess}, if there are enough. Those being
   * sent and the newest, with their runs, lose only RUNNING events.
   */
  static Set<Parcel> choose(
      Collection<Parcel> parcels, Set<Parcel> spared, ToLongFunction<Parcel> weight, long excess) {
    Eviction eviction = new Eviction(parcels, weight, excess);
    Set<UUID> ended = new HashSet<>();
    for (Parcel parcel : parcels) {
      if (parcel.isEnding()) {
        ended.add(parcel.runId());
      } else if (parcel.isRunning() && !spared.contains(parcel)) {
        eviction.takeRunning(parcel);
      }
    }
    Set<UUID> sparedRuns = new HashSet<>();
    spared.forEach(parcel -> sparedRuns.add(parcel.runId()));
    eviction.takeRuns(run -> ended.contains(run) && !sparedRuns.contains(run));
    eviction.takeRuns(run -> !ended.contains(run) && !sparedRuns.contains(run));
    return eviction.victims;
  }

  private void takeRunning(Parcel parcel) {
    if (excess > 0 && weight.applyAsLong(parcel) > 0) {
      victims.add(parcel);
      excess -= weight.applyAsLong(parcel);
    }
  }

  private void takeRuns(Predicate<UUID> eligible) {
    Set<UUID> taken = new HashSet<>();
    for (Parcel parcel : parcels) {
      if (excess > 0 && weight.applyAsLong(parcel) > 0 && eligible.test(parcel.runId())) {
        taken.add(parcel.runId());
        excess -= victims.contains(parcel) ? 0 : weight.applyAsLong(parcel);
      }
    }
    for (Parcel parcel : parcels) {
      if (taken.contains(parcel.runId())) {
        victims.add(parcel);
      }
    }
  }
}
