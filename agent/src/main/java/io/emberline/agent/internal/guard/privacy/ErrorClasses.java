package io.emberline.agent.internal.guard.privacy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkException;

/** Finds the parameters of Spark's errors that hold data, by the templates in Spark's own jar. */
final class ErrorClasses {
  private static final Pattern CLASS = Pattern.compile("\\[([A-Z][A-Z\\d_.]{3,200}+)] ");
  private static final Pattern PARAMETER = Pattern.compile("<(\\w++)>");

  /** Versions of Spark word their advice differently, but agree on how a sentence begins. */
  private static final int COMPARED_LENGTH = 16;

  /** SQL's classes of errors that data causes, and Spark's for its formats. */
  private static final Set<String> DATA_STATES = Set.of("21", "22", "23", "KD", "");

  private static final Pattern VALUE =
      Pattern.compile(
          "(?!config)\\w*[vV]alue(?:s|\\d)?|str|string|input|source|badRecord|key|url|data|obj|raw"
              + "|intervalString|word|number|unit|prefix|msg|secAndMicros|bitPosition|timeZone"
              + "|operation");

  /** Parameters that hold data although their name or their error's state does not say so. */
  private static final Map<String, String> OTHER_VALUES =
      Map.of(
          "CAST_INVALID_INPUT", "expression",
          "INVALID_FORMAT", "input",
          "INCONSISTENT_BEHAVIOR_CROSS_VERSION", "datetime",
          "INVALID_PARTITION_VALUE", "value",
          "CANNOT_CONVERT_SQL_VALUE_TO_PROTOBUF_ENUM_TYPE", "data");

  private ErrorClasses() {}

  static void find(String text, List<Quote> found) {
    for (Matcher name = CLASS.matcher(text); name.find(); ) {
      Template template = Templates.BY_CLASS.get(name.group(1));
      if (template != null) {
        template.find(text, name.end(), found);
      }
    }
  }

  /** A message as its fixed words, with a parameter between each two. */
  private static final class Template {
    final List<String> words = new ArrayList<>();
    final List<Boolean> isValue = new ArrayList<>();

    Template(String name, String state, String message) {
      boolean isOfData = DATA_STATES.contains(state.substring(0, Math.min(2, state.length())));
      int copied = 0;
      for (Matcher parameter = PARAMETER.matcher(message); parameter.find(); ) {
        String key = parameter.group(1);
        words.add(message.substring(copied, parameter.start()));
        isValue.add(
            key.equals(OTHER_VALUES.get(name)) || (isOfData && VALUE.matcher(key).matches()));
        copied = parameter.end();
      }
      words.add(message.substring(copied));
    }

    void find(String text, int start, List<Quote> found) {
      int at = start;
      for (int i = 0; i <= isValue.lastIndexOf(true); i++) {
        if (!text.startsWith(words.get(i), at)) {
          return;
        }
        at += words.get(i).length();
        String next = words.get(i + 1);
        String beginning = next.substring(0, Math.min(next.length(), COMPARED_LENGTH));
        // A mere space or bracket ends a value at its first place, not at the line's last.
        boolean isTelling = beginning.strip().length() > 2 || i + 1 == isValue.size();
        int end =
            isValue.get(i) && isTelling ? endOf(beginning, text, at) : text.indexOf(beginning, at);
        if (end < 0) {
          return;
        }
        if (isValue.get(i)) {
          found.add(Quote.of(at, end));
        }
        at = end;
      }
    }

    private static int endOf(String next, String text, int start) {
      if (next.isBlank()) { // the last parameter, which Spark 4 follows with the state
        int end = Quote.rest(text, start).end;
        int state = text.indexOf(" SQLSTATE: ", start);
        return state >= 0 && state < end ? state : Quote.before("", text, start).end;
      }
      return Quote.before(next, text, start).end;
    }
  }

  /** Read at the first error that names a class. */
  private static final class Templates {
    static final Map<String, Template> BY_CLASS = read();

    private static Map<String, Template> read() {
      Map<String, Template> templates = new HashMap<>();
      for (String file : List.of("/error/error-classes.json", "/error/error-conditions.json")) {
        try (InputStream json = SparkException.class.getResourceAsStream(file)) {
          if (json != null) {
            JsonNode classes = new ObjectMapper().readTree(json);
            classes.fieldNames().forEachRemaining(name -> add(name, classes.get(name), templates));
          }
        } catch (IOException ignored) {
          // The commonest of these messages are also known by their words.
        }
      }
      return templates;
    }

    private static void add(String name, JsonNode error, Map<String, Template> templates) {
      String state = error.path("sqlState").asText("");
      Map<String, String> messages = new HashMap<>(Map.of(name, messageOf(error)));
      JsonNode kinds = error.path("subClass");
      kinds
          .fieldNames()
          .forEachRemaining(
              kind ->
                  messages.put(
                      name + "." + kind, messageOf(error) + " " + messageOf(kinds.get(kind))));
      messages.forEach(
          (fullName, message) -> {
            Template template = new Template(name, state, message);
            if (template.isValue.contains(true)) {
              templates.put(fullName, template);
            }
          });
    }

    private static String messageOf(JsonNode error) {
      StringJoiner lines = new StringJoiner("\n");
      error.path("message").forEach(line -> lines.add(line.asText()));
      return lines.toString();
    }
  }
}
