package io.emberline.cli.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.time.Instant;

/** A well-formed OpenLineage event that was found in the input. */
@AutoValue
public abstract class Event {
  static Event of(String text, JsonNode json, Instant time) {
    return new AutoValue_Event(text, json, time);
  }

  /** The event on one line, with every value spelled as its sender spelled it. */
  public abstract String text();

  public abstract JsonNode json();

  public abstract Instant time();

  /** False for the events that describe only a job or a dataset. */
  public boolean hasRun() {
    return json().hasNonNull("run");
  }
}
