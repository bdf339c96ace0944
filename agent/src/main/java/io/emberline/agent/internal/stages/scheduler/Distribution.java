package io.emberline.agent.internal.stages.scheduler;

import java.util.Arrays;
import org.HdrHistogram.IntCountsHistogram;
import org.jspecify.annotations.Nullable;

/** Quantiles of non-negative values in bounded memory: exact for a few, within 1% for many. */
final class Distribution {
  private static final int MAX_EXACT = 256;
  private static final int SIGNIFICANT_DIGITS = 2;

  private long[] values = new long[8];
  private @Nullable IntCountsHistogram sketch;
  private int count;
  private long min = Long.MAX_VALUE;
  private long max;
  private long total;

  void add(long value) {
    if (sketch == null && count == values.length) {
      grow();
    }
    if (sketch == null) {
      values[count] = value;
    } else {
      sketch.recordValue(value);
    }
    count++;
    min = Math.min(min, value);
    max = Math.max(max, value);
    total += value;
  }

  /** Returns the smallest value that this percentage of the values, one at least, do not exceed. */
  long percentile(int percent) {
    if (sketch != null) {
      return Math.max(min, Math.min(max, sketch.getValueAtPercentile(percent)));
    }
    Arrays.sort(values, 0, count);
    return values[(count * percent + 99) / 100 - 1];
  }

  long min() {
    return min;
  }

  long max() {
    return max;
  }

  long total() {
    return total;
  }

  private void grow() {
    if (count < MAX_EXACT) {
      values = Arrays.copyOf(values, count * 2);
      return;
    }
    sketch = new IntCountsHistogram(SIGNIFICANT_DIGITS);
    for (long value : values) {
      sketch.recordValue(value);
    }
    values = new long[0];
  }
}
