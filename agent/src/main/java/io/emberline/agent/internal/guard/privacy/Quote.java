package io.emberline.agent.internal.guard.privacy;

import io.emberline.settings.internal.Redactor;

/** The place in an error's text where it quotes a value. */
final class Quote {
  private static final int MAX_LENGTH = 100_000;

  final int start;
  final int end;

  private Quote(int start, int end) {
    this.start = start;
    this.end = end;
  }

  static Quote of(int start, int end) {
    return new Quote(start, end);
  }

  /**
   * Returns the value that begins here. It may hold line breaks or the words that follow it, and a
   * message that was cut may lack those words.
   *
   * @param next the words after it; empty if it takes the rest of the line
   */
  static Quote before(String next, String text, int start) {
    int lineEnd = indexOf("\n", text, start);
    if (next.isEmpty()) {
      return new Quote(start, lineEnd);
    }
    String line = text.substring(start, Math.min(text.length(), lineEnd + next.length()));
    int last = line.lastIndexOf(next, lineEnd - start);
    if (last >= 0) {
      return new Quote(start, start + last);
    }
    int later = text.substring(start, endOfMessage(text, start)).indexOf(next);
    return new Quote(start, later < 0 ? lineEnd : start + later);
  }

  /** Returns all that is left of the message, which may be many lines. */
  static Quote rest(String text, int start) {
    return new Quote(start, endOfMessage(text, start));
  }

  /** Leaves the quotation marks and spaces around the value out of it. */
  Quote bare(String text) {
    int from = start;
    int to = end;
    while (from < to && Character.isWhitespace(text.charAt(from))) {
      from++;
    }
    while (from < to && Character.isWhitespace(text.charAt(to - 1))) {
      to--;
    }
    boolean isQuoted =
        to - from > 1
            && "'\"`".indexOf(text.charAt(from)) >= 0
            && text.charAt(from) == text.charAt(to - 1);
    return isQuoted ? new Quote(from + 1, to - 1) : new Quote(from, to);
  }

  boolean showsValue(String text) {
    return end > start && !text.substring(start, end).equals(Redactor.MASK);
  }

  private static int endOfMessage(String text, int start) {
    int end = Math.min(indexOf("\n\tat ", text, start), indexOf("\nCaused by: ", text, start));
    return Math.min(end, start + MAX_LENGTH);
  }

  private static int indexOf(String words, String text, int start) {
    int at = text.indexOf(words, start);
    return at < 0 ? text.length() : at;
  }
}
