package io.emberline.facets.internal.stages;

import com.google.auto.value.AutoValue;

/** One of a stage's slowest successful tasks. */
@AutoValue
public abstract class SlowTask {
  public abstract int partition();

  public abstract String executor();

  public abstract long millis();

  /** The rows that it read, from sources and from shuffles. */
  public abstract long rows();

  public static SlowTask of(int partition, String executor, long millis, long rows) {
    return new AutoValue_SlowTask(partition, executor, millis, rows);
  }
}
