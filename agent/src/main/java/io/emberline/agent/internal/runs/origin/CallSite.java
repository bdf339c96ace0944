package io.emberline.agent.internal.runs.origin;

import com.google.auto.value.AutoValue;
import io.emberline.facets.internal.LibraryFrames;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A call of Spark, read from the two forms in which Spark notes it: one line, and a stack. */
@AutoValue
abstract class CallSite {
  static final CallSite UNKNOWN = new AutoValue_CallSite(null, null, 0);

  private static final int MAX_LINE_LENGTH = 1_000;
  private static final String JVM_SOURCE = "[^/]+\\.(?:java|scala|sc|kt|kts|groovy|clj)";

  /** As in {@code collect at /jobs/orders.py:12}, and unlike {@code Load at 12:30}. */
  private static final Pattern ONE_LINE =
      Pattern.compile(
          "([\\w$<>]+) at (?:("
              + JVM_SOURCE
              + "|Unknown Source|<unknown>)|(.+\\.py|<[^>]+>|(?:\\.?/|\\w:\\\\).+)):(-?\\d{1,9})");

  /** The end of a frame such as {@code app//com.shop.Orders.main(Orders.scala:12)}. */
  private static final Pattern FILE_AND_LINE = Pattern.compile("\\(([^:)]*):(\\d{1,9})\\)");

  abstract @Nullable String method();

  /** Null unless the call is known to stand in the user's own code. */
  abstract @Nullable String file();

  abstract int line();

  static boolean isOneLineForm(String text) {
    return text.length() <= MAX_LINE_LENGTH && ONE_LINE.matcher(text).matches();
  }

  /** Of a JVM file this form does not say whose it is, so only a script's is taken from it. */
  static CallSite ofOneLine(@Nullable String text) {
    Matcher site = ONE_LINE.matcher(text == null || text.length() > MAX_LINE_LENGTH ? "" : text);
    if (!site.matches()) {
      return UNKNOWN;
    }
    String script = site.group(3);
    int line = Integer.parseInt(site.group(4));
    boolean isUsers = script != null && line > 0 && !LibraryFrames.hasFile(script);
    return new AutoValue_CallSite(site.group(1), isUsers ? script : null, isUsers ? line : 0);
  }

  /** Takes the innermost frame that is no library's, and the method that it called. */
  static CallSite ofStack(@Nullable String stack) {
    String outermostOfSpark = null;
    String called = null;
    for (String text : stack == null ? new String[0] : stack.split("\n", -1)) {
      int open = text.indexOf('(');
      int dot = text.lastIndexOf('.', open);
      if (dot <= 0 || !text.endsWith(")") || text.length() > MAX_LINE_LENGTH) {
        break;
      }
      if (called != null
          && !LibraryFrames.hasClass(text.substring(text.lastIndexOf('/', dot) + 1))) {
        Matcher place = FILE_AND_LINE.matcher(text.substring(open));
        int line = place.matches() ? Integer.parseInt(place.group(2)) : 0;
        return new AutoValue_CallSite(called, line > 0 ? place.group(1) : null, line);
      }
      called = text.substring(dot + 1, open);
      outermostOfSpark = outermostOfSpark == null ? called : outermostOfSpark;
    }
    return new AutoValue_CallSite(outermostOfSpark, null, 0);
  }

  /** Prefers the site that has a file, then the one that has a method, then this one. */
  final CallSite or(CallSite other) {
    boolean knowsMore = file() == null && (other.file() != null || method() == null);
    return knowsMore ? other : this;
  }
}
