package io.emberline.cli.internal.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.OptionalLong;

/** Something that slowed a run, as its stage facet tells it. */
@AutoValue
public abstract class Finding {
  static Finding of(JsonNode json) {
    return new AutoValue_Finding(
        json.path("kind").asText("FINDING"),
        Volume.count(json.path("stageId")),
        json.path("message").asText(""));
  }

  public abstract String kind();

  public abstract OptionalLong stageId();

  public abstract String message();
}
