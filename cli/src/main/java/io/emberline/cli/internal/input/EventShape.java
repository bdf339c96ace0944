package io.emberline.cli.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.settings.internal.Moments;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells OpenLineage events from other JSON, and sound ones from broken ones. */
final class EventShape {
  private static final Set<String> TYPES =
      Set.of("START", "RUNNING", "COMPLETE", "ABORT", "FAIL", "OTHER");
  private static final Pattern USUAL_TIME =
      Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)T(\\d\\d):(\\d\\d):(\\d\\d)\\.(\\d{3})Z");

  private EventShape() {}

  /** Other logs have an eventTime or an eventType too, so one of them is not enough. */
  static boolean isMeantAsEvent(JsonNode json) {
    boolean hasSubject = json.has("run") || json.has("job") || json.has("schemaURL");
    return TYPES.contains(json.path("eventType").asText())
        || (hasSubject && (json.has("eventTime") || json.has("eventType")));
  }

  static Optional<String> fault(JsonNode json) {
    boolean ofRun = json.hasNonNull("run") || json.hasNonNull("eventType");
    if (ofRun && !json.at("/run/runId").isTextual()) {
      return Optional.of("run.runId is missing");
    }
    if (json.hasNonNull("eventType") && !TYPES.contains(json.path("eventType").asText())) {
      return Optional.of("eventType is none of START, RUNNING, COMPLETE, ABORT, FAIL and OTHER");
    }
    if (!isNamed(json.path("job")) && (ofRun || !isNamed(json.path("dataset")))) {
      return Optional.of("the job lacks its namespace or name");
    }
    for (String side : List.of("inputs", "outputs")) {
      if (json.hasNonNull(side) && !json.path(side).isArray()) {
        return Optional.of(side + " is not a list");
      }
      for (JsonNode dataset : json.path(side)) {
        if (!isNamed(dataset)) {
          return Optional.of("one of its " + side + " lacks its namespace or name");
        }
      }
    }
    return Optional.empty();
  }

  static Optional<Instant> time(String text) {
    Matcher usual = USUAL_TIME.matcher(text);
    try {
      return usual.matches() ? Optional.of(instant(usual)) : Moments.time(text);
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** DateTimeFormatter would take a tenth of the time of {@code tail --json}. */
  private static Instant instant(Matcher usual) {
    IntUnaryOperator part = group -> Integer.parseInt(usual.group(group));
    return LocalDate.of(part.applyAsInt(1), part.applyAsInt(2), part.applyAsInt(3))
        .atTime(part.applyAsInt(4), part.applyAsInt(5), part.applyAsInt(6))
        .toInstant(ZoneOffset.UTC)
        .plusMillis(part.applyAsInt(7));
  }

  private static boolean isNamed(JsonNode node) {
    return node.path("namespace").isTextual() && node.path("name").isTextual();
  }
}
