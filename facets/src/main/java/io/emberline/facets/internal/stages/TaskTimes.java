package io.emberline.facets.internal.stages;

import com.google.auto.value.AutoValue;

/** The spread of a stage's successful tasks, in milliseconds from launch to finish. */
@AutoValue
public abstract class TaskTimes {
  public abstract long min();

  public abstract long median();

  public abstract long p95();

  public abstract long max();

  public abstract long total();

  public static TaskTimes of(long min, long median, long p95, long max, long total) {
    return new AutoValue_TaskTimes(min, median, p95, max, total);
  }
}
