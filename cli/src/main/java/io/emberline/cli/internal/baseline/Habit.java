package io.emberline.cli.internal.baseline;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Learns when something happens, such as that an output is written or that an input changes. */
public final class Habit {
  private static final int RECENT_RUNS = 28;
  private static final int CYCLES = 4;
  private static final double NEARLY_ALWAYS = 0.85;

  private final Timeline<Boolean> happened = new Timeline<>();
  private int lapses;
  private long firstLapse;

  /** Whether it would be a surprise if it did not happen at this time, in seconds. */
  public boolean isDue(long time) {
    boolean hasEnded =
        lapses >= Baseline.RUNS_TO_SETTLE
            || (lapses > 0 && time - firstLapse > Baseline.TIME_TO_SETTLE);
    return !hasEnded && isUsual(time);
  }

  /** Notes whether it happened. A later note for the same time replaces this one. */
  public void record(long time, boolean did) {
    if (did) {
      lapses = 0;
    } else if (!Boolean.FALSE.equals(happened.near(time)) && isUsual(time)) {
      firstLapse = lapses == 0 ? time : firstLapse;
      lapses++;
    }
    happened.put(time, did);
  }

  private boolean isUsual(long time) {
    List<Boolean> recent = happened.before(time, RECENT_RUNS);
    List<Boolean> weeks = known(happened.periodsBefore(time, Timeline.WEEK, CYCLES));
    List<Boolean> days =
        happened.isWithinDays()
            ? known(happened.periodsBefore(time, Timeline.DAY, 2 * CYCLES))
            : List.of();
    if (recent.size() < Baseline.FEWEST_RUNS || share(weeks) < 0.6) {
      return false;
    }
    if (share(recent) >= NEARLY_ALWAYS && share(days) >= 0.6) {
      return true;
    }
    // What happens in only some runs must have kept to its time, and not just by chance.
    int fewestWeeks = share(recent) > 0.5 ? 2 : 3;
    return (weeks.size() >= fewestWeeks && share(weeks) == 1 && keepsTo(Timeline.WEEK, time))
        || (days.size() >= 3 && share(days) == 1 && keepsTo(Timeline.DAY, time));
  }

  private boolean keepsTo(long period, long time) {
    int compared = 0;
    int same = 0;
    for (long then : happened.timesBefore(time, RECENT_RUNS)) {
      Boolean before = happened.near(then - period);
      if (before != null) {
        compared++;
        same += before.equals(happened.near(then)) ? 1 : 0;
      }
    }
    return same >= NEARLY_ALWAYS * compared;
  }

  private static List<Boolean> known(List<@Nullable Boolean> notes) {
    return notes.stream().filter(Objects::nonNull).collect(Collectors.toList());
  }

  /** With no notes, nothing speaks against the habit. */
  private static double share(List<Boolean> notes) {
    return notes.stream().mapToInt(did -> did ? 1 : 0).average().orElse(1);
  }
}
