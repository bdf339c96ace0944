package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The few words that matter in one of Spark's long errors. */
@AutoValue
public abstract class RunError {
  private static final int GIST_LENGTH = 400;
  private static final Pattern END_OF_GIST =
      Pattern.compile("\\s++at \\S+\\(|\\s++File \"|Caused by: |== (?:SQL|DataFrame)");

  /** Spark says this of every failed task, before the task's own error. */
  static final Pattern TASK_PREAMBLE =
      Pattern.compile(
          "^(?:\\S+: )?Job aborted due to stage failure: Task (\\d+) in stage (\\d+)\\.\\d+ failed"
              + " \\d+ times, most recent failure: Lost task [^()]*\\(TID \\d+\\) \\([^()]*\\): ");

  /** Reads an errorMessage facet. */
  static Optional<RunError> of(JsonNode facet) {
    String trace = facet.path("stackTrace").asText("");
    return Fields.text(facet.path("message"))
        .or(() -> Fields.text(facet.path("stackTrace")))
        .map(message -> of(message, trace));
  }

  private static RunError of(String message, String trace) {
    // The message goes last, since a stack trace may have been cut before its innermost cause.
    StackTraces traces = new StackTraces(trace + "\n" + message);
    String gist = gist(message);
    return new AutoValue_RunError(
        gist,
        traces
            .innermostCause()
            .map(RunError::gist)
            .filter(cause -> !gist.contains(cause.replaceFirst("^[\\w$]+\\.\\S+: ", ""))),
        traces.usersLine(),
        ErrorType.of(message, trace, traces.pythonException()));
  }

  /** A message up to its stack trace, on one line. */
  static String gist(String message) {
    String head =
        message
            .strip()
            .lines()
            .takeWhile(line -> !END_OF_GIST.matcher(line).lookingAt())
            .map(line -> line.strip().replace('\t', ' '))
            .collect(Collectors.joining(" "));
    String words =
        TASK_PREAMBLE
            .matcher(head.isBlank() ? message : head)
            .replaceFirst("Task $1 of stage $2 failed: ")
            .replace(StackTraces.TRACEBACK, "")
            .strip()
            .replaceFirst(":$", "");
    return Fields.shortened(words.isEmpty() ? "The Python code failed." : words, GIST_LENGTH);
  }

  /** The outermost message, on one line. */
  public abstract String summary();

  /** The innermost exception, Python's if there is one, unless the summary already tells it. */
  public abstract Optional<String> cause();

  /** Where the user's code raised it, or called what did. */
  public abstract Optional<CodeLine> codeLine();

  /** Spark's error class or the exception's class. Unlike all else here, it quotes no data. */
  public abstract Optional<String> type();

  /** The failure in one line, such as {@code KeyError: 'ON-HOLD' (pipeline.py:9)}. */
  public String headline() {
    return cause().orElse(summary()) + codeLine().map(at -> " (" + at.label() + ")").orElse("");
  }
}
