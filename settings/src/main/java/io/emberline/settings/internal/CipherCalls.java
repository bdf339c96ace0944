package io.emberline.settings.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the key and the initialisation vector in a cipher's call as Spark prints it in a plan, a
 * message or the name of a column. There a literal has no quotes, and may hold commas and brackets.
 */
final class CipherCalls {
  private static final int KEY = 1;
  private static final int VECTOR = 4;
  private static final int MAX_CALL_LENGTH = 10_000;
  private static final List<Integer> KEY_LENGTHS = List.of(16, 24, 32);

  private CipherCalls() {}

  static boolean mayBeIn(String text) {
    return text.contains("crypt") || text.contains("CRYPT") || text.contains("Crypt");
  }

  /**
   * @param function in lower case
   */
  static boolean isSecretArgument(String function, int index) {
    return index == KEY
        ? function.endsWith("encrypt") || function.endsWith("decrypt")
        : index == VECTOR && function.contains("aes") && function.endsWith("encrypt");
  }

  static String replace(String text, UnaryOperator<String> replacement) {
    if (!mayBeIn(text)) {
      return text;
    }
    List<int[]> calls = new ArrayList<>();
    for (Matcher call = Patterns.CALL.matcher(text); call.find(); ) {
      calls.add(new int[] {call.start(), call.end(1), call.end()});
    }
    // From the last, so that an inner call's key cannot upset the brackets of an outer call.
    StringBuilder replaced = new StringBuilder(text);
    for (int i = calls.size() - 1; i >= 0; i--) {
      int[] call = calls.get(i);
      String function = text.substring(call[0], call[1]).toLowerCase(Locale.ROOT);
      // An unresolved plan has a lone quote before each name.
      boolean hasQuotes = call[0] == 0 || text.charAt(call[0] - 1) != '\'';
      int end = Math.min(replaced.length(), call[2] + MAX_CALL_LENGTH);
      String rest = replaced.substring(call[2], end);
      replaced.replace(call[2], end, replaceArguments(function, rest, hasQuotes, replacement));
    }
    return replaced.toString();
  }

  /** Returns the literal in an argument such as {@code cast(unbase64(KEY) as binary)}. */
  static String innermost(String argument) {
    String inner = argument;
    for (Matcher around = Patterns.WRAPPED.matcher(inner); around.matches(); around.reset(inner)) {
      inner = around.group(around.group(1) != null ? 1 : 2);
    }
    return inner;
  }

  private static String replaceArguments(
      String function, String text, boolean hasQuotes, UnaryOperator<String> replacement) {
    int keyStart = endOfArgument(text, 0, hasQuotes);
    Matcher mode = Patterns.MODE.matcher(text);
    boolean hasKey = text.startsWith(",", keyStart);
    boolean hasMode = hasKey && mode.find(keyStart + 1) && isOneKey(text, keyStart, mode.start());
    if (!hasKey) {
      // A literal in the input has upset the brackets, so all before the mode goes.
      return mode.find() && isOneKey(text, 0, mode.start())
          ? replacement.apply(text.substring(0, mode.start())) + text.substring(mode.start())
          : text;
    }
    int keyEnd = hasMode ? mode.start() : endOfArgument(text, keyStart + 1, hasQuotes);
    int vectorStart = keyEnd;
    for (int i = KEY + 1; i < VECTOR && text.startsWith(",", vectorStart); i++) {
      vectorStart = endOfArgument(text, vectorStart + 1, hasQuotes);
    }
    String replaced = text;
    if (isSecretArgument(function, VECTOR) && text.startsWith(",", vectorStart)) {
      int vectorEnd = endOfArgument(text, vectorStart + 1, hasQuotes);
      replaced = replaceArgument(replaced, vectorStart + 1, vectorEnd, replacement);
    }
    return replaceArgument(replaced, keyStart + 1, keyEnd, replacement);
  }

  /** Whether the mode that was found is this call's, and not a later one's. */
  private static boolean isOneKey(String text, int start, int end) {
    String between = text.substring(start, end);
    return between.indexOf('\n') < 0 && !Patterns.CALL.matcher(between).find();
  }

  private static String replaceArgument(
      String text, int start, int end, UnaryOperator<String> replacement) {
    int from = text.startsWith(" ", start) ? Math.min(start + 1, end) : start;
    String argument = text.substring(from, end);
    String inner = innermost(argument);
    boolean isColumn =
        Patterns.ATTRIBUTE.matcher(inner).matches()
            || (inner.equals(argument)
                && Patterns.NAME.matcher(inner).matches()
                && !KEY_LENGTHS.contains(inner.length()));
    return isColumn || argument.isBlank() || inner.equals("0x") || inner.isEmpty()
        ? text
        : text.substring(0, from) + replacement.apply(argument) + text.substring(end);
  }

  /** Returns the place of the comma or bracket that ends an argument, else the text's end. */
  private static int endOfArgument(String text, int start, boolean hasQuotes) {
    int depth = 0;
    for (int at = start; at < text.length(); at++) {
      char c = text.charAt(at);
      if (hasQuotes && (c == '\'' || c == '"')) {
        at = Math.max(at, closingQuote(text, at));
      } else if (c == '(') {
        depth++;
      } else if ((c == ',' && depth == 0) || (c == ')' && depth-- == 0)) {
        return at;
      }
    }
    return text.length();
  }

  private static int closingQuote(String text, int open) {
    for (int at = open + 1; at < text.length() && text.charAt(at) != '\n'; at++) {
      if (text.charAt(at) == text.charAt(open)) {
        return at;
      }
      at += text.charAt(at) == '\\' ? 1 : 0;
    }
    return -1;
  }

  /** Compiled only when some text needs them. */
  private static final class Patterns {
    /** A physical plan calls {@code aesEncrypt}, which on Spark 3 is itself an argument. */
    static final Pattern CALL =
        Pattern.compile(
            "((?i:(?:try_)?aes_(?:en|de)crypt)(?=\\s*+\\()|aes(?:En|De)crypt)"
                + "(?:\\s*+\\((?!\\w++\\.java:)|, )");

    static final Pattern MODE =
        Pattern.compile("(?i), (?:GCM|CBC|ECB|DEFAULT), (?:DEFAULT|PKCS|NONE)\\b");

    static final Pattern WRAPPED =
        Pattern.compile("(?s)\\w++\\((.*?)(?i: as \\w++)?\\)|[xX]?['\"](.*)['\"]");

    static final Pattern ATTRIBUTE = Pattern.compile("\\w++#\\d{1,9}+L?|'[\\w.]++");
    static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.]*+");
  }
}
