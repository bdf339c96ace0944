package io.emberline.facets.internal.stages;

import com.google.auto.value.AutoValue;
import java.util.OptionalInt;

/** Something that cost a stage time, in a message that gives the numbers and a remedy. */
@AutoValue
public abstract class Finding {
  /** What went wrong. */
  public enum Kind {
    SKEW,
    STRAGGLER,
    SPILL,
    RETRIES
  }

  public abstract Kind kind();

  public abstract int stageId();

  public abstract OptionalInt partition();

  public abstract String message();

  public static Finding ofStage(Kind kind, int stageId, String message) {
    return new AutoValue_Finding(kind, stageId, OptionalInt.empty(), message);
  }

  public static Finding ofTask(Kind kind, int stageId, int partition, String message) {
    return new AutoValue_Finding(kind, stageId, OptionalInt.of(partition), message);
  }
}
