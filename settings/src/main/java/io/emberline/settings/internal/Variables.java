package io.emberline.settings.internal;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads the {@code OPENLINEAGE__} variables: {@code __} nests, and a value may be JSON. */
final class Variables {
  private static final String PREFIX = "OPENLINEAGE__";

  private Variables() {}

  static Tree read(Map<String, String> environment) {
    Tree tree = new Tree();
    // In order of name, so that a variable for one field beats the JSON for its whole block.
    for (Map.Entry<String, String> variable : new TreeMap<>(environment).entrySet()) {
      if (variable.getKey().startsWith(PREFIX)) {
        String value = variable.getValue().strip();
        boolean json = value.startsWith("{") || value.startsWith("[") || value.startsWith("\"");
        String key = key(variable.getKey().substring(PREFIX.length()));
        tree.put(key, json && !key.equals("context") ? Json.parse(value) : value);
      }
    }
    return tree;
  }

  private static String key(String name) {
    StringBuilder key = new StringBuilder();
    boolean capital = false;
    for (char c : name.toLowerCase(Locale.ROOT).replace("__", ".").toCharArray()) {
      if (c != '_') {
        key.append(capital ? Character.toUpperCase(c) : c);
      }
      capital = c == '_';
    }
    return key.toString();
  }

  /** A class of its own, so that Jackson is loaded only when a value looks like JSON. */
  private static final class Json {
    private static final ObjectMapper MAPPER =
        new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    static Object parse(String value) {
      try {
        return MAPPER.readValue(value, Object.class);
      } catch (IOException notJson) {
        return value;
      }
    }
  }
}
