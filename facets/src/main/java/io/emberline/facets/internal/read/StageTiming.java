package io.emberline.facets.internal.read;

import com.google.auto.value.AutoValue;
import java.util.List;
import java.util.OptionalLong;

/** The little that a history keeps of a stage: enough to match it with that of another run. */
@AutoValue
public abstract class StageTiming {
  static StageTiming of(long stageId, String purpose, List<String> operators, OptionalLong millis) {
    return new AutoValue_StageTiming(stageId, purpose, operators, millis);
  }

  public abstract long stageId();

  /** Its role, and the cause and keys of its shuffle, as in {@code SHUFFLE JOIN [id]}. */
  public abstract String purpose();

  public abstract List<String> operators();

  /** From its start to its end. */
  public abstract OptionalLong millis();
}
