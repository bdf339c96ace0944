package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;

/** Says that something is no longer running, although Spark has dropped the event of its end. */
@AutoValue
public abstract class EndLost implements Snapshot {
  public abstract RunKey key();

  public abstract long time();

  static EndLost of(RunKey key, long time) {
    return new AutoValue_EndLost(key, time);
  }
}
