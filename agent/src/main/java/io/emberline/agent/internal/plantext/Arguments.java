package io.emberline.agent.internal.plantext;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The arguments of a plan node, which Spark prints joined by commas and without any quoting. */
public final class Arguments {
  /** What Spark prints in place of text that its redaction settings match. */
  public static final String REDACTED = "*********(redacted)";

  private static final Pattern OPTION = Pattern.compile("(?:^|, )([\\w.-]++)(?:=| -> )");

  private final String text;

  public Arguments(String text) {
    this.text = text;
  }

  public String text() {
    return text;
  }

  /** Splits at the commas that stand in no brackets. */
  public List<String> parts() {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      depth += opening(text.charAt(i));
      if (depth == 0 && text.startsWith(", ", i)) {
        parts.add(text.substring(start, i));
        start = i + 2;
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  public String part(int index) {
    List<String> parts = parts();
    return index < parts.size() ? parts.get(index) : "";
  }

  /** Returns the items inside the bracket at a position, without one that Spark has cut short. */
  List<String> itemsAt(int open) {
    List<String> items = new ArrayList<>();
    int depth = 0;
    int from = open + 1;
    for (int i = from; open >= 0 && depth >= 0 && i < text.length(); i++) {
      depth += opening(text.charAt(i));
      if (depth < 0 || (depth == 0 && text.charAt(i) == ',')) {
        if (i > from) {
          items.add(text.substring(from, i).strip());
        }
        from = i + 1;
      }
    }
    return items;
  }

  /** Returns the outermost calls, which in a Python node are the user's functions. */
  public List<String> calls() {
    Set<String> names = new LinkedHashSet<>();
    int depth = 0;
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == '(' && depth++ == 0) {
        names.add(
            text.startsWith("<lambda>", i - "<lambda>".length()) ? "lambda" : wordBefore(text, i));
      } else if (text.charAt(i) == ')' && --depth == 0 && !text.startsWith("#", i + 1)) {
        break; // not a call that Spark gave an id: a literal may have unbalanced the brackets
      }
    }
    names.remove("");
    return List.copyOf(names);
  }

  /** Returns the first group of the pattern's first match, unless Spark has redacted it. */
  public @Nullable String find(Pattern pattern) {
    Matcher match = pattern.matcher(text);
    return match.find() && !match.group(1).contains(REDACTED) ? match.group(1) : null;
  }

  /** Reads {@code [a=1, b=2]} or {@code Map(a -> 1, b -> 2)}, leaving out redacted values. */
  public static Map<String, String> options(String part) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    String body = part.replaceFirst("(?s)^(?:\\w*Map\\(|\\[)(.*)[)\\]]$", "$1");
    Matcher key = OPTION.matcher(body);
    boolean isFound = key.find();
    while (isFound) {
      String name = key.group(1);
      int start = key.end();
      isFound = key.find();
      String value = body.substring(start, isFound ? key.start() : body.length());
      if (!value.contains(REDACTED)) {
        options.put(name, value.replaceFirst(", \\.\\.\\. \\d+ more fields$", ""));
      }
    }
    return options;
  }

  /** Returns the letters, digits and underscores that end before a position. */
  static String wordBefore(String text, int end) {
    int start = end;
    while (start > 0 && Character.isJavaIdentifierPart(text.charAt(start - 1))) {
      start--;
    }
    return text.substring(start, end);
  }

  /** Returns the digits that begin at a position. */
  static String digitsAt(String text, int start) {
    int end = start;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return text.substring(start, end);
  }

  private static int opening(char c) {
    return c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
  }
}
