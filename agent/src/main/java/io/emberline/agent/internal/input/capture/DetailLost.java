package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Problem;
import io.emberline.facets.internal.Loss;

/** Says what the fallback listener could not see of a run that is open. */
@AutoValue
public abstract class DetailLost implements Snapshot {
  public abstract RunKey key();

  public abstract Problem problem();

  static DetailLost of(RunKey key, Loss loss) {
    return new AutoValue_DetailLost(key, loss.of());
  }
}
