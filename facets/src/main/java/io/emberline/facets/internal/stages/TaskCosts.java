package io.emberline.facets.internal.stages;

import com.google.auto.value.AutoValue;

/** What a stage's tasks used, whether they succeeded or not. */
@AutoValue
public abstract class TaskCosts {
  public abstract long cpuMillis();

  public abstract long gcMillis();

  public abstract long fetchWaitMillis();

  /** The bytes spilled, as they lay on disk. */
  public abstract long spillBytes();

  /** The most execution memory that one task held. */
  public abstract long peakMemoryBytes();

  public static TaskCosts of(
      long cpuMillis, long gcMillis, long fetchWaitMillis, long spillBytes, long peakMemoryBytes) {
    return new AutoValue_TaskCosts(
        cpuMillis, gcMillis, fetchWaitMillis, spillBytes, peakMemoryBytes);
  }
}
