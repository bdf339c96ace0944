package io.emberline.transports.internal.lines;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.facets.internal.narration.Narrator;
import io.emberline.facets.internal.narration.Prices;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.Optional;

/** Turns events into the lines that {@code emberline tail} prints for them. */
final class ConsoleText {
  private final ObjectMapper json = new ObjectMapper();
  private final StringBuilder pending = new StringBuilder();
  private final Narrator narrator =
      new Narrator(
          Prices.UNKNOWN,
          lines ->
              lines.forEach(line -> pending.append(line.plain().stripTrailing()).append('\n')));

  /** Whole lines, or none, as for most STARTs. Empty if this is no event of a run. */
  synchronized Optional<String> of(byte[] event) {
    try {
      JsonNode tree = json.readTree(event);
      if (!tree.hasNonNull("run")) {
        return Optional.empty();
      }
      narrator.accept(tree, OffsetDateTime.parse(tree.path("eventTime").asText()).toInstant());
      return Optional.of(take());
    } catch (IOException | DateTimeException e) {
      return Optional.empty();
    }
  }

  /** The lines for the runs that are still open. */
  synchronized String finish() {
    narrator.finish();
    return take();
  }

  private String take() {
    String text = pending.toString();
    pending.setLength(0);
    return text;
  }
}
