package io.emberline.cli.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Cuts an error down to each exception's first line and its frames. The lines between them are
 * where Spark and databases quote the statement, its plan or a record.
 */
final class ErrorOutline {
  private static final Pattern PYTHON_FRAME = Pattern.compile("\\s*+File \"[^\"]++\", line \\d");
  private static final Pattern STRUCTURE =
      Pattern.compile(
          "\\s++at \\S+\\([^()]*+\\)|\\s++\\.\\.\\. \\d++ more|Traceback \\(most recent call last\\):"
              + "|Driver stacktrace:|== DataFrame ==|\"\\w++\" was called from");
  private static final Pattern HEADING = Pattern.compile("Caused by: |\\s++Suppressed: |: ");

  private ErrorOutline() {}

  /** {@code mask} is applied to each line that is kept for its words. */
  static String of(String error, UnaryOperator<String> mask) {
    List<String> kept = new ArrayList<>();
    boolean inTraceback = false;
    boolean siteFollows = false;
    for (String line : (Iterable<String>) error.lines().filter(text -> !text.isBlank())::iterator) {
      if (PYTHON_FRAME.matcher(line).lookingAt()) {
        inTraceback = true;
        kept.add(line);
      } else if (siteFollows || STRUCTURE.matcher(line).matches()) {
        kept.add(line);
      } else if (inTraceback && Character.isWhitespace(line.charAt(0))) {
        kept.add(SqlLiterals.masked(line)); // a line of Python, whose strings may be statements
      } else if (inTraceback || kept.isEmpty() || HEADING.matcher(line).lookingAt()) {
        inTraceback = false;
        kept.add(mask.apply(line));
      }
      siteFollows = line.endsWith("\" was called from");
    }
    return String.join("\n", kept);
  }
}
