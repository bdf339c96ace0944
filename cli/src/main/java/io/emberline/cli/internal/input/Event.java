package io.emberline.cli.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A well-formed OpenLineage event that was found in the input. */
public final class Event {
  private final String text;
  private final JsonNode outline;
  private final Instant time;
  private @Nullable JsonNode json;

  /** The outline is the event's tree, in which facets may be left out unless it is whole. */
  Event(String text, JsonNode outline, boolean whole, Instant time) {
    this.text = text;
    this.outline = outline;
    this.time = time;
    this.json = whole ? outline : null;
  }

  /** The event on one line, with every value spelled as its sender spelled it. */
  public String text() {
    return text;
  }

  public JsonNode json() {
    if (json == null) {
      json = EventJson.reread(text);
    }
    return json;
  }

  public Instant time() {
    return time;
  }

  /** False for the events that describe only a job or a dataset. */
  public boolean hasRun() {
    return outline.hasNonNull("run");
  }

  String runId() {
    return outline.at("/run/runId").asText();
  }

  String type() {
    return outline.path("eventType").asText();
  }
}
