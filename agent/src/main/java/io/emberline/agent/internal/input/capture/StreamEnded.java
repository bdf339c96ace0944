package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The end of a streaming query, whose event has no time of its own. */
@AutoValue
public abstract class StreamEnded implements Snapshot {
  public abstract UUID runId();

  /** The text of the stack trace, if it failed. */
  public abstract @Nullable String failure();

  public abstract long time();

  public static StreamEnded of(UUID runId, @Nullable String failure, long time) {
    return new AutoValue_StreamEnded(runId, failure, time);
  }
}
