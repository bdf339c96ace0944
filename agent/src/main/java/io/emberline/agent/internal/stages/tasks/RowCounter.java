package io.emberline.agent.internal.stages.tasks;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row metric in one stage: a sum and a bit a task, or eight bytes if it must be split. */
final class RowCounter {
  private static final int PAGE = 1_024;

  final StageTotals stage;
  long rows;

  /** Offset by {@link #first}, since each branch of a wide union has a metric of its own. */
  private BitSet reported = new BitSet(0);

  private int first = -1;
  private final @Nullable Map<Integer, long[]> pages;

  RowCounter(StageTotals stage, boolean keepsPartitions) {
    this.stage = stage;
    pages = keepsPartitions ? new HashMap<>() : null;
  }

  void add(int partition, long count) {
    if (count == 0) {
      return;
    }
    if (first < 0 || partition < first) {
      // Tasks end roughly in order, so this is rare; halving keeps it so when they do not.
      int from = first < 0 ? partition : Math.min(partition, first / 2);
      reported = shifted(first - from);
      first = from;
    }
    rows += count;
    reported.set(partition - first);
    if (pages != null) {
      pages.computeIfAbsent(partition / PAGE, page -> new long[PAGE])[partition % PAGE] = count;
    }
  }

  /** Returns the stage's partitions that had any rows. */
  BitSet reported() {
    return shifted(first);
  }

  boolean keepsPartitions() {
    return pages != null;
  }

  long rowsOf(int partition) {
    long[] page = pages == null ? null : pages.get(partition / PAGE);
    return page == null ? 0 : page[partition % PAGE];
  }

  private BitSet shifted(int by) {
    BitSet moved = new BitSet(0);
    for (int i = reported.nextSetBit(0); i >= 0; i = reported.nextSetBit(i + 1)) {
      moved.set(i + by);
    }
    return moved;
  }
}
