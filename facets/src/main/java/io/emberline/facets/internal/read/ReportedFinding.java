package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.OptionalLong;

/** Something that slowed a run, as its stage facet tells it. Any kind is taken. */
@AutoValue
public abstract class ReportedFinding {
  static ReportedFinding of(JsonNode json) {
    return new AutoValue_ReportedFinding(
        json.path("kind").asText("FINDING"),
        Fields.count(json.path("stageId")),
        json.path("message").asText(""),
        Fields.count(json.path("recoverableMillis")));
  }

  public abstract String kind();

  public abstract OptionalLong stageId();

  public abstract String message();

  /** An estimate of the time that the remedy would save. */
  public abstract OptionalLong recoverableMillis();
}
