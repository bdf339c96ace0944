package io.emberline.agent.internal.stages.scheduler;

import java.util.Arrays;
import java.util.List;

/**
 * How many of a stage's tasks ran at each moment, in bounded memory. It keeps steps up and down:
 * singly at first, then summed in cells that double in width as the stage goes on.
 */
final class BusySlots {
  private static final int CELLS = 512;
  private static final int MAX_SLICES = 40;
  private static final int MIN_SLICE_MILLIS = 10;

  private final long origin;
  // For each step or cell: the change in running tasks, and the sum of change times offset.
  private int[] changes = new int[16];
  private long[] moments = new long[16];
  private int used;
  private long cellMillis; // 0 while steps are kept singly
  private long latest;

  BusySlots(long origin) {
    this.origin = origin;
  }

  void add(long launchTime, long finishTime) {
    step(Math.max(0, launchTime - origin), 1);
    step(Math.max(0, finishTime - origin), -1);
  }

  /**
   * Returns the mean of each slice up to the end, given the launches of tasks that still run. Spark
   * gives a slot away before it stamps the end of the task that had it, the more so after a
   * failure, so no mean may exceed the slots.
   */
  List<Double> slices(long endTime, List<Long> openLaunches, int slots) {
    long span = endTime - origin;
    if (span <= 0) {
      return List.of();
    }
    Slices slices = new Slices(span);
    for (int i = 0; i < used; i++) {
      long position = cellMillis == 0 ? moments[i] * changes[i] : i * cellMillis + cellMillis / 2;
      if (position - cellMillis / 2 <= span) {
        slices.add(position, changes[i], moments[i]);
      }
    }
    for (long launch : openLaunches) {
      long offset = Math.max(0, launch - origin);
      if (offset <= span) {
        slices.add(offset, 1, offset);
      }
    }
    return slices.means(slots);
  }

  private void step(long offset, int change) {
    latest = Math.max(latest, offset);
    if (cellMillis == 0 && used == changes.length) {
      grow();
    }
    while (cellMillis > 0 && offset >= cellMillis * CELLS) {
      widenCells();
    }
    int index = cellMillis == 0 ? used++ : (int) (offset / cellMillis);
    changes[index] += change;
    moments[index] += change * offset;
  }

  private void grow() {
    if (used < CELLS) {
      changes = Arrays.copyOf(changes, used * 2);
      moments = Arrays.copyOf(moments, used * 2);
      return;
    }
    int[] singleChanges = changes;
    long[] singleMoments = moments;
    changes = new int[CELLS];
    moments = new long[CELLS];
    cellMillis = latest / CELLS + 1;
    for (int i = 0; i < CELLS; i++) {
      step(singleMoments[i] * singleChanges[i], singleChanges[i]);
    }
  }

  private void widenCells() {
    for (int i = 0; i < CELLS / 2; i++) {
      changes[i] = changes[2 * i] + changes[2 * i + 1];
      moments[i] = moments[2 * i] + moments[2 * i + 1];
    }
    Arrays.fill(changes, CELLS / 2, CELLS, 0);
    Arrays.fill(moments, CELLS / 2, CELLS, 0);
    cellMillis *= 2;
  }

  /** The steps gathered into equal slices of a known span. */
  private static final class Slices {
    private final double width;
    private final int[] changes;
    private final long[] moments;

    Slices(long span) {
      int count = (int) Math.max(1, Math.min(MAX_SLICES, span / MIN_SLICE_MILLIS));
      width = (double) span / count;
      changes = new int[count];
      moments = new long[count];
    }

    void add(long position, int change, long moment) {
      int slice = Math.min(changes.length - 1, (int) (position / width));
      changes[slice] += change;
      moments[slice] += moment;
    }

    List<Double> means(int slots) {
      Double[] means = new Double[changes.length];
      int running = 0;
      for (int i = 0; i < means.length; i++) {
        // A step counts for the part of its slice that follows it.
        double mean = running + changes[i] * (i + 1.0) - moments[i] / width;
        means[i] = Math.max(0, Math.round(Math.min(slots, mean) * 100)) / 100.0;
        running += changes[i];
      }
      return List.of(means);
    }
  }
}
