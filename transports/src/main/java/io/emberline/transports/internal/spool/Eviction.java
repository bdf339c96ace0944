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
  private final Collection<SpooledEvent> events;
  private final ToLongFunction<SpooledEvent> weight;
  private final Set<SpooledEvent> victims = new LinkedHashSet<>();
  private long excess;

  private Eviction(
      Collection<SpooledEvent> events, ToLongFunction<SpooledEvent> weight, long excess) {
    this.events = events;
    this.weight = weight;
    this.excess = excess;
  }

  /**
   * Returns events that together weigh at least {@code excess}, if there are enough. Those being
   * sent and the newest, with their runs, lose only RUNNING events.
   */
  static Set<SpooledEvent> choose(
      Collection<SpooledEvent> events,
      Set<SpooledEvent> spared,
      ToLongFunction<SpooledEvent> weight,
      long excess) {
    Eviction eviction = new Eviction(events, weight, excess);
    Set<UUID> ended = new HashSet<>();
    for (SpooledEvent spooled : events) {
      if (spooled.isEnding()) {
        ended.add(spooled.runId());
      } else if (spooled.isRunning() && !spared.contains(spooled)) {
        eviction.takeRunning(spooled);
      }
    }
    Set<UUID> sparedRuns = new HashSet<>();
    spared.forEach(spooled -> sparedRuns.add(spooled.runId()));
    eviction.takeRuns(run -> ended.contains(run) && !sparedRuns.contains(run));
    eviction.takeRuns(run -> !ended.contains(run) && !sparedRuns.contains(run));
    return eviction.victims;
  }

  private void takeRunning(SpooledEvent spooled) {
    if (excess > 0 && weight.applyAsLong(spooled) > 0) {
      victims.add(spooled);
      excess -= weight.applyAsLong(spooled);
    }
  }

  private void takeRuns(Predicate<UUID> eligible) {
    Set<UUID> taken = new HashSet<>();
    for (SpooledEvent spooled : events) {
      if (excess > 0 && weight.applyAsLong(spooled) > 0 && eligible.test(spooled.runId())) {
        taken.add(spooled.runId());
        excess -= victims.contains(spooled) ? 0 : weight.applyAsLong(spooled);
      }
    }
    for (SpooledEvent spooled : events) {
      if (taken.contains(spooled.runId())) {
        victims.add(spooled);
      }
    }
  }
}
