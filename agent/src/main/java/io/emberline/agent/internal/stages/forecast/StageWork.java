package io.emberline.agent.internal.stages.forecast;

import com.google.auto.value.AutoValue;
import java.util.Set;

/** One finished attempt of a stage, as far as a forecast needs it. */
@AutoValue
public abstract class StageWork {
  /** Stands for no shuffle: the stage's result went to the driver, which may act on it. */
  public static final int TO_DRIVER = -1;

  /** The work with the lowest priority gets a free slot. */
  abstract long priority();

  abstract long submitted();

  abstract long ended();

  /** The time before its first task that was not spent waiting for other tasks. */
  abstract long leadMillis();

  /** The time after its last task. */
  abstract long tailMillis();

  abstract TaskProfile tasks();

  /** Identifies the shuffle that it wrote, or is {@link #TO_DRIVER}. */
  abstract int writes();

  abstract Set<Integer> reads();

  public static Builder builder() {
    return new AutoValue_StageWork.Builder();
  }

  /** Collects an attempt's figures. */
  @AutoValue.Builder
  public abstract static class Builder {
    public abstract Builder priority(long value);

    public abstract Builder submitted(long value);

    public abstract Builder ended(long value);

    public abstract Builder leadMillis(long value);

    public abstract Builder tailMillis(long value);

    public abstract Builder tasks(TaskProfile value);

    public abstract Builder writes(int value);

    public abstract Builder reads(Set<Integer> value);

    public abstract StageWork build();
  }
}
