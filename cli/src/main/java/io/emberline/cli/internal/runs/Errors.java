package io.emberline.cli.internal.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the few words that matter in Spark's long errors. */
final class Errors {
  private static final int GIST_LENGTH = 400;
  private static final int FULL_LENGTH = 20_000;
  private static final String CAUSED_BY = "Caused by: ";
  private static final Pattern STACK_FRAME = Pattern.compile("\\s+at \\S+\\(.*");

  private Errors() {}

  /** A message up to its stack trace, on one line. */
  static String gist(String message) {
    String head =
        message
            .lines()
            .takeWhile(line -> !STACK_FRAME.matcher(line).matches() && !line.startsWith(CAUSED_BY))
            .map(line -> line.strip().replace('\t', ' '))
            .collect(Collectors.joining(" "));
    return Ascii.truncate((head.isBlank() ? message : head).strip(), GIST_LENGTH, "...");
  }

  /** The message of an errorMessage facet: its gist, or for the report all of it. */
  static Optional<String> message(JsonNode facet, Detail detail) {
    return Run.text(facet.path("message"))
        .map(
            text ->
                detail == Detail.EVERYTHING
                    ? Ascii.truncate(text, FULL_LENGTH, "...")
                    : gist(text));
  }

  /** The innermost cause, unless the gist already tells it. Spark wraps it many times. */
  static Optional<String> cause(JsonNode facet) {
    String message = facet.path("message").asText("");
    // The message goes last, since a stack trace may have been cut before its innermost cause.
    String all = "\n" + facet.path("stackTrace").asText("") + "\n" + message;
    int last = all.lastIndexOf("\n" + CAUSED_BY);
    return last < 0
        ? Optional.empty()
        : Optional.of(
                gist(all.substring(last + 1 + CAUSED_BY.length()).lines().findFirst().orElse("")))
            .filter(cause -> !gist(message).contains(cause.replaceFirst("^\\S+: ", "")));
  }
}
