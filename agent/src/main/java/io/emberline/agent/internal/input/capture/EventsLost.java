package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;
import java.util.OptionalInt;

/** Says that events were dropped just before this one. */
@AutoValue
public abstract class EventsLost implements Snapshot {
  /** Spark does not say what it drops. */
  static final EventsLost UNCOUNTED = new AutoValue_EventsLost(OptionalInt.empty());

  /** How many actions, RDD jobs and streams were dropped whole. */
  public abstract OptionalInt actions();

  static EventsLost of(int actions) {
    return new AutoValue_EventsLost(OptionalInt.of(actions));
  }
}
