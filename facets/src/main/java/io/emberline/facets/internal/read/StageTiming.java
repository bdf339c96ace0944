package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/** What one stage did and how long it took, enough to match it with that of another run. */
@AutoValue
public abstract class StageTiming {
  static StageTiming of(JsonNode stage) {
    JsonNode operators = stage.path("operators");
    return new AutoValue_StageTiming(
        stage.path("stageId").asLong(),
        stage.path("role").asText(""),
        operators.isTextual()
            ? List.of(operators.asText())
            : Fields.each(operators, JsonNode::asText),
        length(stage),
        Fields.count(stage.at("/taskMillis/total")));
  }

  public abstract long stageId();

  /** Such as SHUFFLE or RESULT. */
  public abstract String role();

  public abstract List<String> operators();

  /** From its start to its end. */
  public abstract OptionalLong millis();

  /** The time of its successful tasks together. */
  public abstract OptionalLong taskMillis();

  private static OptionalLong length(JsonNode stage) {
    try {
      return OptionalLong.of(
          Duration.between(
                  Instant.parse(stage.path("startTime").asText()),
                  Instant.parse(stage.path("endTime").asText()))
              .toMillis());
    } catch (DateTimeException | ArithmeticException e) {
      return OptionalLong.empty();
    }
  }
}
