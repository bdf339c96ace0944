package io.emberline.agent.internal.runs;

import com.google.auto.value.AutoValue;
import io.emberline.agent.spi.spark.Accessor;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.jspecify.annotations.Nullable;

/** How the user's program ended, or why that cannot be seen. */
@AutoValue
public abstract class ProgramEnd {
  private static final Accessor EXIT_CODE =
      Accessor.method("SparkListenerApplicationEnd.exitCode").ifPresent();

  /** Null if it cannot be seen. */
  public abstract @Nullable Ending ending();

  abstract @Nullable String whyUnseen();

  public static ProgramEnd seen(Ending ending) {
    return new AutoValue_ProgramEnd(ending, null);
  }

  public static ProgramEnd unseen(String why) {
    return new AutoValue_ProgramEnd(null, why);
  }

  /**
   * Returns null unless the program gave {@code stop} a code of failure, which Spark 4 passes on.
   */
  public static @Nullable ProgramEnd of(SparkListenerApplicationEnd stop) {
    int code = EXIT_CODE.optional(stop, Integer.class).orElse(0);
    return code == 0 ? null : seen(Ending.ofExitStatus(code, ""));
  }
}
