package io.emberline.facets.internal.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the kind of an error without any of its text, which may quote a row. Only a word that
 * stands where a trace has its class counts, so an odd error has no type rather than a wrong one.
 */
final class ErrorType {
  private static final String HEADING = "(?:Caused by: |: |Exception in thread \"[^\"]*\" )?";
  private static final String SPARKS_CLASS = "\\[([A-Z][A-Z\\d_.]{2,200})]";
  private static final String AFTER_CLASS = "(?::\\s*+(?:" + SPARKS_CLASS + ")?|$)";
  private static final String PACKAGE = "(?:[a-z_][\\w$]*+\\.)";

  /** In a message, the words after "Caused by" need not begin with a class. */
  private static final Pattern IN_MESSAGE =
      Pattern.compile(
          HEADING
              + "("
              + PACKAGE
              + "{0,20}(?=[A-Z])[\\w$]{0,99}(?:Exception|Error))"
              + AFTER_CLASS);

  private static final Pattern IN_TRACE =
      Pattern.compile(HEADING + "(" + PACKAGE + "{1,20}[A-Z][\\w$]{0,99})" + AFTER_CLASS);
  private static final Pattern IN_PYTHON =
      Pattern.compile("([A-Za-z_][\\w.]{0,200})" + AFTER_CLASS);
  private static final Pattern WITHOUT_CLASS =
      Pattern.compile(HEADING + "\\[([A-Z]++_[A-Z_.]{1,200})] ");
  private static final Pattern OF_SPARK =
      Pattern.compile("(?:org\\.apache\\.spark|pyspark|io\\.delta|delta)\\.");

  /** Outermost first. */
  private final List<String> classes = new ArrayList<>();

  private Optional<String> sparksClass = Optional.empty();

  private ErrorType() {}

  /** Such as {@code CAST_INVALID_INPUT}, or {@code FAILED_EXECUTE_UDF, caused by KeyError}. */
  static Optional<String> of(String message, String trace, Optional<String> pythonException) {
    ErrorType type = new ErrorType();
    headings(trace).forEach(line -> type.read(line, IN_TRACE, IN_MESSAGE));
    if (type.classes.isEmpty()) {
      headings(message).forEach(line -> type.read(line, IN_MESSAGE));
    }
    pythonException.ifPresent(line -> type.read(line, IN_PYTHON));
    if (type.classes.isEmpty()) {
      Matcher bare = WITHOUT_CLASS.matcher(message.strip());
      return bare.lookingAt() ? Optional.of(bare.group(1)) : Optional.empty();
    }
    String innermost = type.classes.get(type.classes.size() - 1);
    return Optional.of(
        type.sparksClass
                .filter(outer -> !outer.equals(innermost))
                .map(outer -> outer + ", caused by ")
                .orElse("")
            + innermost);
  }

  /** The lines that open an exception. One about a failed task holds that task's too. */
  private static List<String> headings(String text) {
    List<String> headings = new ArrayList<>();
    text.strip()
        .lines()
        .forEachOrdered(
            line -> {
              if (headings.isEmpty() || line.startsWith("Caused by: ") || line.startsWith(": ")) {
                headings.add(line);
                Matcher task = RunError.TASK_PREAMBLE.matcher(line.replaceFirst("^" + HEADING, ""));
                if (task.find()) {
                  headings.add(task.replaceFirst(""));
                }
              }
            });
    return headings;
  }

  private void read(String line, Pattern... forms) {
    for (Pattern form : forms) {
      Matcher heading = form.matcher(line);
      if (heading.lookingAt()) {
        // In any other exception, a word in brackets is a part of the text.
        boolean isSparks =
            heading.group(2) != null && OF_SPARK.matcher(heading.group(1)).lookingAt();
        classes.add(heading.group(isSparks ? 2 : 1));
        sparksClass = isSparks ? Optional.of(heading.group(2)) : sparksClass;
        return;
      }
    }
  }
}
