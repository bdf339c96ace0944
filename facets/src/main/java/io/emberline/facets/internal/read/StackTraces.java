package io.emberline.facets.internal.read;

import io.emberline.facets.internal.LibraryFrames;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the innermost exception, and the user's line, in nested JVM and Python stack traces. */
final class StackTraces {
  static final String TRACEBACK = "Traceback (most recent call last):";

  private static final String CAUSED_BY = "Caused by: ";
  private static final Pattern PYTHON_FRAME =
      Pattern.compile("\\s*+File \"([^\"]++)\", line (\\d{1,9})");
  private static final Pattern JVM_FRAME =
      Pattern.compile("\\s++at (?:\\S*/)?([^\\s(/]++)\\(([^():]++):([1-9]\\d{0,8})\\)");

  /** Spark 4 names the line that built the failing expression, on the line after these words. */
  private static final Pattern EXPRESSION_SITE =
      Pattern.compile("\" was called from\\R(?:\\S*\\()?([^\\r\\n()]+):(\\d{1,9})");

  private final String text;
  private final List<String> lines;
  private Optional<String> pythonException = Optional.empty();
  private Optional<CodeLine> pythonLine = Optional.empty();

  StackTraces(String text) {
    this.text = text;
    this.lines = text.lines().collect(Collectors.toList());
    readPython();
  }

  Optional<String> pythonException() {
    return pythonException;
  }

  Optional<String> innermostCause() {
    int last = lastCause();
    return pythonException.or(
        () ->
            last < 0
                ? Optional.empty()
                : Optional.of(lines.get(last).substring(CAUSED_BY.length())));
  }

  Optional<CodeLine> usersLine() {
    return pythonLine
        .or(this::expressionSite)
        .or(() -> firstJvmFrameOfUser(Math.max(0, lastCause())))
        .or(() -> firstJvmFrameOfUser(0));
  }

  /** A traceback lists its frames outermost first, and ends with the exception, not indented. */
  private void readPython() {
    boolean inTraceback = false;
    Optional<CodeLine> innermost = Optional.empty();
    for (String line : lines) {
      Matcher frame = PYTHON_FRAME.matcher(line);
      if (frame.lookingAt()) {
        inTraceback = true;
        if (!LibraryFrames.hasFile(frame.group(1)) && !LibraryFrames.isInstalled(frame.group(1))) {
          innermost = Optional.of(CodeLine.of(frame.group(1), Long.parseLong(frame.group(2))));
        }
      } else if (inTraceback && !line.isEmpty() && !Character.isWhitespace(line.charAt(0))) {
        inTraceback = false;
        pythonLine = innermost.isPresent() ? innermost : pythonLine;
        // Py4J's error only says that the JVM threw, and a cut trace has no exception at all.
        if (!line.startsWith("py4j.") && !line.endsWith(TRACEBACK) && !isJvmHeading(line)) {
          pythonException = Optional.of(line);
        }
      }
    }
  }

  private static boolean isJvmHeading(String line) {
    return line.startsWith(CAUSED_BY) || line.startsWith("Job aborted") || line.startsWith("org.");
  }

  private int lastCause() {
    int last = lines.size() - 1;
    while (last >= 0 && !lines.get(last).startsWith(CAUSED_BY)) {
      last--;
    }
    return last;
  }

  private Optional<CodeLine> expressionSite() {
    Matcher site = EXPRESSION_SITE.matcher(text);
    return site.find() && !site.group(1).endsWith("Impl.java")
        ? Optional.of(CodeLine.of(site.group(1), Long.parseLong(site.group(2))))
        : Optional.empty();
  }

  private Optional<CodeLine> firstJvmFrameOfUser(int from) {
    for (String line : lines.subList(from, lines.size())) {
      Matcher frame = JVM_FRAME.matcher(line);
      if (frame.lookingAt() && !LibraryFrames.hasClass(frame.group(1))) {
        return Optional.of(CodeLine.of(frame.group(2), Long.parseLong(frame.group(3))));
      }
    }
    return Optional.empty();
  }
}
