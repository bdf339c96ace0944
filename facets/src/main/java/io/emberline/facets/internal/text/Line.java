package io.emberline.facets.internal.text;

import java.util.Locale;

/** One line for a terminal. Whatever is added to it stays text: no control character survives. */
public final class Line {
  private final StringBuilder plain = new StringBuilder();
  private final StringBuilder painted = new StringBuilder();

  public static Line of(String text) {
    return new Line().add(text);
  }

  public static Line of(Style style, String text) {
    return new Line().add(style, text);
  }

  public Line add(String text) {
    return add(Style.PLAIN, text);
  }

  public Line add(Style style, String text) {
    String safe = escapeControls(text);
    plain.append(safe);
    painted.append(style.paint(safe));
    return this;
  }

  public Line add(Line other) {
    plain.append(other.plain);
    painted.append(other.painted);
    return this;
  }

  /** Whether a terminal would act on this character, or reorder text for it, and not show it. */
  public static boolean isControl(char c) {
    return c < 0x7F
        ? c < ' '
        : c <= 0x9F || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  }

  /** The character as a JSON escape. */
  public static String escape(char c) {
    return String.format(Locale.ROOT, "\\u%04x", (int) c);
  }

  public int width() {
    return plain.codePointCount(0, plain.length());
  }

  public String plain() {
    return plain.toString();
  }

  public String painted() {
    return painted.toString();
  }

  /** The text with each control character as a JSON escape. */
  public static String escapeControls(String text) {
    int first = 0;
    while (first < text.length() && !isControl(text.charAt(first))) {
      first++;
    }
    if (first == text.length()) {
      return text;
    }
    StringBuilder safe = new StringBuilder(text.substring(0, first));
    for (int i = first; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isControl(c)) {
        safe.append(escape(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }
}
