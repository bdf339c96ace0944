package io.emberline.agent.internal.stages.operators;

import java.util.ArrayList;
import java.util.List;

/** Takes apart the one line by which Spark describes a plan node. It may be cut short anywhere. */
final class PlanText {
  private PlanText() {}

  /** Returns the items, split at commas, inside the bracket that opens at a position. */
  static List<String> items(String text, int open) {
    List<String> items = new ArrayList<>();
    int depth = 0;
    int from = open + 1;
    for (int i = from; open >= 0 && depth >= 0 && i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == '(' || next == '[') {
        depth++;
      } else if (next == ')' || next == ']') {
        depth--;
      }
      if (depth < 0 || (depth == 0 && next == ',')) {
        if (i > from) {
          items.add(text.substring(from, i).strip());
        }
        from = i + 1;
      }
    }
    return items;
  }

  /** Returns the items of the first list in square brackets. */
  static List<String> firstList(String text) {
    return items(text, text.indexOf('['));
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
}
