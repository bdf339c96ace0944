package io.emberline.facets.internal.stages;

import com.google.auto.value.AutoValue;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Something that cost a run time, in a message that gives the numbers and a remedy. */
@AutoValue
public abstract class Finding {
  /** What went wrong. */
  public enum Kind {
    SKEW,
    STRAGGLER,
    FEW_TASKS,
    DRIVER,
    TINY_TASKS,
    SMALL_FILES,
    FAN_OUT,
    MISSED_BROADCAST,
    RESCAN,
    REWRITE,
    SPILL,
    GC,
    RETRIES,
    EXECUTOR_LOST
  }

  public abstract Kind kind();

  public abstract int stageId();

  public abstract OptionalInt partition();

  /** An estimate of how much shorter the run would be without the fault. */
  public abstract OptionalLong recoverableMillis();

  public abstract String message();

  public static Finding ofStage(Kind kind, int stageId, String message) {
    return new AutoValue_Finding(kind, stageId, OptionalInt.empty(), OptionalLong.empty(), message);
  }

  public static Finding ofTask(Kind kind, int stageId, int partition, String message) {
    return new AutoValue_Finding(
        kind, stageId, OptionalInt.of(partition), OptionalLong.empty(), message);
  }

  public final Finding recovering(long millis) {
    return new AutoValue_Finding(
        kind(), stageId(), partition(), OptionalLong.of(millis), message());
  }
}
