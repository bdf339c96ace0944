package io.emberline.agent.internal.stages.forecast;

import java.util.Arrays;

/**
 * The times of a stage's tasks in the order of their launch, in bounded memory. Neighbours share a
 * batch once there are many, and a batch remembers its total and its longest task.
 */
public final class TaskProfile {
  private static final int MAX_BATCHES = 128;

  private int[] counts = new int[4];
  private long[] totals = new long[4];
  private long[] longest = new long[4];
  private int batches;
  private int batchSize = 1;
  private int launched;

  /** Returns the position of a task that is launched now. */
  public int launch() {
    return launched++;
  }

  public void add(int position, long millis) {
    while (position / batchSize >= counts.length) {
      makeRoom();
    }
    int batch = position / batchSize;
    batches = Math.max(batches, batch + 1);
    counts[batch]++;
    totals[batch] += millis;
    longest[batch] = Math.max(longest[batch], millis);
  }

  int launched() {
    return launched;
  }

  int batches() {
    return batches;
  }

  int count(int batch) {
    return counts[batch];
  }

  long longest(int batch) {
    return longest[batch];
  }

  /** Returns the mean of a batch without its longest task. */
  double meanOfRest(int batch) {
    return (double) (totals[batch] - longest[batch]) / (counts[batch] - 1);
  }

  private void makeRoom() {
    if (counts.length < MAX_BATCHES) {
      counts = Arrays.copyOf(counts, counts.length * 2);
      totals = Arrays.copyOf(totals, counts.length);
      longest = Arrays.copyOf(longest, counts.length);
      return;
    }
    int half = MAX_BATCHES / 2;
    for (int i = 0; i < half; i++) {
      counts[i] = counts[2 * i] + counts[2 * i + 1];
      totals[i] = totals[2 * i] + totals[2 * i + 1];
      longest[i] = Math.max(longest[2 * i], longest[2 * i + 1]);
    }
    Arrays.fill(counts, half, MAX_BATCHES, 0);
    Arrays.fill(totals, half, MAX_BATCHES, 0);
    Arrays.fill(longest, half, MAX_BATCHES, 0);
    batches = (batches + 1) / 2;
    batchSize *= 2;
  }
}
