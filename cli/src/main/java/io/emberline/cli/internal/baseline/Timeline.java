package io.emberline.cli.internal.baseline;

import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What earlier runs gave, by their time in seconds. It finds "the same time last week" by distance
 * and not by the calendar, so that late starts, midnight and summer time do not matter.
 */
final class Timeline<T> {
  static final long DAY = Duration.ofDays(1).toSeconds();
  static final long WEEK = 7 * DAY;
  private static final int GAPS = 12;

  private final List<T> entries = new ArrayList<>();
  private long[] times = new long[GAPS];
  private long tolerance = DAY / 2;

  /** Adds an entry, in place of any at exactly this time. */
  void put(long time, T entry) {
    int at = countBefore(time);
    if (at < entries.size() && times[at] == time) {
      entries.set(at, entry);
      return;
    }
    times = Longs.ensureCapacity(times, entries.size() + 1, entries.size());
    System.arraycopy(times, at, times, at + 1, entries.size() - at);
    times[at] = time;
    entries.add(at, entry);
    int size = entries.size();
    if (size > 1 && (size <= GAPS || size % GAPS == 0)) {
      double[] gaps = new double[Math.min(GAPS, size - 1)];
      Arrays.setAll(gaps, back -> (double) (times[size - 1 - back] - times[size - 2 - back]));
      tolerance = Math.min(DAY / 2, (long) Robust.quantile(gaps, 0.25) / 2);
    }
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Whether there are several runs a day. */
  boolean isWithinDays() {
    return tolerance < DAY / 3;
  }

  /** Seconds from the first entry to this time. */
  long age(long time) {
    return entries.isEmpty() ? 0 : time - times[0];
  }

  /** Up to {@code count} entries before a time, the latest first. */
  List<T> before(long time, int count) {
    int end = countBefore(time);
    List<T> found = new ArrayList<>(entries.subList(Math.max(0, end - count), end));
    Collections.reverse(found);
    return found;
  }

  long[] timesBefore(long time, int count) {
    int end = countBefore(time);
    return Arrays.copyOfRange(times, Math.max(0, end - count), end);
  }

  /** The entry of the run that was due at this time, if there was one. */
  @Nullable T near(long time) {
    int at = countBefore(time);
    if (at == entries.size() || (at > 0 && time - times[at - 1] <= times[at] - time)) {
      at--;
    }
    return at >= 0 && Math.abs(times[at] - time) <= tolerance ? entries.get(at) : null;
  }

  private int countBefore(long time) {
    int found = Arrays.binarySearch(times, 0, entries.size(), time);
    return found < 0 ? -found - 1 : found;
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
