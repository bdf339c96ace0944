package io.emberline.facets.internal.stages;

import com.google.auto.value.AutoValue;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** One stage that ran, over all its attempts. An empty figure was not measured. */
@AutoValue
public abstract class StageSummary {
  public abstract int stageId();

  public abstract int attempts();

  public abstract OptionalInt jobId();

  public abstract StageStatus status();

  public abstract long startMillis();

  public abstract OptionalLong endMillis();

  public abstract StageRole role();

  /** The ids of the run's stages that wrote the shuffles that this one reads. */
  public abstract List<Integer> parents();

  /** The earlier stage whose lost shuffle output this one makes again. */
  public abstract OptionalInt repeats();

  /** What the stage does, in a few words for each step. */
  public abstract List<String> operators();

  public abstract Optional<Boundary> boundary();

  /** Slot time in which no task of the application ran, while this stage was active. */
  public abstract OptionalLong idleSlotMillis();

  /** Empty if some of the stage's task events never arrived. */
  public abstract Optional<TaskSummary> tasks();

  public abstract Builder toBuilder();

  final StageSummary withoutDetail() {
    return tasks()
        .map(tasks -> tasks.toBuilder().slowest(List.of()).busySlots(List.of()).build())
        .map(tasks -> toBuilder().tasks(tasks).build())
        .orElse(this);
  }

  public static Builder builder() {
    return new AutoValue_StageSummary.Builder().operators(List.of());
  }

  /** Builds a summary; the optional figures start out empty. */
  @AutoValue.Builder
  public abstract static class Builder {
    public abstract Builder stageId(int value);

    public abstract Builder attempts(int value);

    public abstract Builder jobId(int value);

    public abstract Builder status(StageStatus value);

    public abstract Builder startMillis(long value);

    public abstract Builder endMillis(long value);

    public abstract Builder role(StageRole value);

    public abstract Builder parents(List<Integer> value);

    public abstract Builder repeats(int value);

    public abstract Builder operators(List<String> value);

    public abstract Builder boundary(Boundary value);

    public abstract Builder idleSlotMillis(long value);

    public abstract Builder tasks(TaskSummary value);

    public abstract StageSummary build();
  }
}
