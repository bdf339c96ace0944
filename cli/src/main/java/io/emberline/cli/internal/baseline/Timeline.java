package io.emberline.cli.internal.baseline;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What earlier runs gave, by their time in seconds. It finds "the same time last week" by distance
 * and not by the calendar, so that late starts, midnight and summer time do not matter.
 */
final class Timeline<T> {
  static final long DAY = Duration.ofDays(1).toSeconds();
  static final long WEEK = 7 * DAY;
  private static final int GAPS = 12;

  private final NavigableMap<Long, T> entries = new TreeMap<>();
  private long tolerance = DAY / 2;

  /** Adds an entry, in place of any at exactly this time. */
  void put(long time, T entry) {
    entries.put(time, entry);
    if (entries.size() > 1 && (entries.size() <= GAPS || entries.size() % GAPS == 0)) {
      double[] gaps = new double[Math.min(GAPS, entries.size() - 1)];
      long later = entries.lastKey();
      for (int i = 0; i < gaps.length; i++) {
        long earlier = entries.lowerKey(later);
        gaps[i] = (double) (later - earlier);
        later = earlier;
      }
      tolerance = Math.min(DAY / 2, (long) Robust.quantile(gaps, 0.25) / 2);
    }
  }

  /** Whether there are several runs a day. */
  boolean isWithinDays() {
    return tolerance < DAY / 3;
  }

  /** Seconds from the first entry to this time. */
  long age(long time) {
    return entries.isEmpty() ? 0 : time - entries.firstKey();
  }

  /** Up to {@code count} entries before a time, the latest first. */
  List<T> before(long time, int count) {
    return first(entries.headMap(time, false).descendingMap().values(), count);
  }

  List<Long> timesBefore(long time, int count) {
    return first(entries.headMap(time, false).descendingKeySet(), count);
  }

  private static <E> List<E> first(Iterable<E> all, int count) {
    return Lists.newArrayList(Iterables.limit(all, count));
  }

  /** The entry of the run that was due at this time, if there was one. */
  @Nullable T near(long time) {
    Map.Entry<Long, T> below = entries.floorEntry(time);
    if (below != null && below.getKey() == time) {
      return below.getValue();
    }
    Map.Entry<Long, T> above = entries.higherEntry(time);
    Map.Entry<Long, T> nearest =
        below == null || (above != null && above.getKey() - time < time - below.getKey())
            ? above
            : below;
    return nearest != null && Math.abs(nearest.getKey() - time) <= tolerance
        ? nearest.getValue()
        : null;
  }

  /** The entries one, two and more periods before a time, with null where there was no run. */
  List<@Nullable T> periodsBefore(long time, long period, int count) {
    List<@Nullable T> found = new ArrayList<>(count);
    for (int back = 1; back <= count; back++) {
      found.add(near(time - back * period));
    }
    return found;
  }
}
