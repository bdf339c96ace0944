package io.emberline.facets.internal.stages;

import com.google.auto.value.AutoValue;
import java.util.Arrays;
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
    EXECUTOR_LOST,
    /** One that was read from an event of another release or producer. */
    OTHER
  }

  /** The kind as an event spells it. */
  public abstract String kindName();

  public abstract OptionalInt stageId();

  public abstract OptionalInt partition();

  /** An estimate of how much shorter the run would be without the fault. */
  public abstract OptionalLong recoverableMillis();

  public abstract String message();

  public static Finding of(
      String kindName,
      OptionalInt stageId,
      OptionalInt partition,
      OptionalLong recoverableMillis,
      String message) {
    return new AutoValue_Finding(kindName, stageId, partition, recoverableMillis, message);
  }

  public static Finding ofStage(Kind kind, int stageId, String message) {
    return of(
        kind.name(), OptionalInt.of(stageId), OptionalInt.empty(), OptionalLong.empty(), message);
  }

  public static Finding ofTask(Kind kind, int stageId, int partition, String message) {
    return of(
        kind.name(),
        OptionalInt.of(stageId),
        OptionalInt.of(partition),
        OptionalLong.empty(),
        message);
  }

  public final Kind kind() {
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.name().equals(kindName()))
        .findAny()
        .orElse(Kind.OTHER);
  }

  public final Finding recovering(long millis) {
    return of(kindName(), stageId(), partition(), OptionalLong.of(millis), message());
  }
}
