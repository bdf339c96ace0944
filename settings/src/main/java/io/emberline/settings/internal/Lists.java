package io.emberline.settings.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the three spellings of a list: a YAML list, {@code [a;b]} and {@code a;b}. */
final class Lists {
  private Lists() {}

  static List<String> items(@Nullable Object value) {
    List<String> items = new ArrayList<>();
    if (value instanceof List) {
      for (Object item : (List<?>) value) {
        items.add(item instanceof Map ? tag(item) : Objects.toString(item, "").strip());
      }
    } else if (value != null) {
      String text = value.toString();
      items = split(isBracketed(text) ? text.substring(1, text.length() - 1) : text, ';');
    }
    items.removeIf(String::isEmpty);
    return items;
  }

  static boolean isBracketed(String text) {
    return text.startsWith("[") && text.endsWith("]");
  }

  /** Splits where no backslash precedes the separator; the backslashes stay. */
  static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == '\\') {
        i++;
      } else if (text.charAt(i) == separator) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    parts.add(text.substring(start).strip());
    return parts;
  }

  private static String tag(Object object) {
    Tree fields = new Tree();
    fields.put("", object);
    String key = fields.text("key");
    if (key == null) { // "- team: orders"
      Map<?, ?> pair = (Map<?, ?>) object;
      Map.Entry<?, ?> only = pair.size() == 1 ? pair.entrySet().iterator().next() : null;
      return only == null
          ? ""
          : escape(String.valueOf(only.getKey()))
              + ":"
              + escape(Objects.toString(only.getValue(), "true"));
    }
    String value = Objects.requireNonNullElse(fields.text("value"), "true");
    String source = fields.text("source");
    return escape(key) + ":" + escape(value) + (source == null ? "" : ":" + escape(source));
  }

  private static String escape(String part) {
    return part.replace(":", "\\:").replace(";", "\\;");
  }
}
