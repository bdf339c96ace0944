package io.emberline.facets.internal.stages;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Volume;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The figures that come from a stage's task events. Volumes count each partition once. */
@AutoValue
public abstract class TaskSummary {
  public abstract long succeeded();

  public abstract long failed();

  public abstract long killed();

  public abstract Optional<TaskTimes> times();

  /** The last successful task's finish minus the one before it. */
  public abstract OptionalLong barrierWaitMillis();

  public abstract Volume input();

  public abstract Volume output();

  public abstract Volume shuffleRead();

  public abstract Volume shuffleWrite();

  /** Tasks times destination partitions. */
  public abstract OptionalLong shufflePieces();

  public abstract Optional<TaskCosts> costs();

  /** Slowest first. */
  public abstract List<SlowTask> slowest();

  /** The mean number of the stage's tasks that ran in each equal slice of its time. */
  public abstract List<Double> busySlots();

  abstract Builder toBuilder();

  public static Builder builder() {
    return new AutoValue_TaskSummary.Builder();
  }

  /** Builds a summary; the optional figures start out empty. */
  @AutoValue.Builder
  public abstract static class Builder {
    public abstract Builder succeeded(long value);

    public abstract Builder failed(long value);

    public abstract Builder killed(long value);

    public abstract Builder times(TaskTimes value);

    public abstract Builder barrierWaitMillis(long value);

    public abstract Builder input(Volume value);

    public abstract Builder output(Volume value);

    public abstract Builder shuffleRead(Volume value);

    public abstract Builder shuffleWrite(Volume value);

    public abstract Builder shufflePieces(long value);

    public abstract Builder costs(TaskCosts value);

    public abstract Builder slowest(List<SlowTask> value);

    public abstract Builder busySlots(List<Double> value);

    public abstract TaskSummary build();
  }
}
