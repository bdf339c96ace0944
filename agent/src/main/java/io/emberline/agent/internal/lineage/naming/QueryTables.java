package io.emberline.agent.internal.lineage.naming;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Picks the tables out of a database's query in one pass over its words. A job needs its name at
 * once and the same in a replay, so this cannot wait for the parser that finds the datasets.
 */
final class QueryTables {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)--[^\\n]*+|/\\*.*?\\*/|'[^']*+'?+"
              + "|((?:\"[^\"]*+\"|`[^`]*+`|\\[[\\w ]++]|[\\p{L}\\w.$])++)|\\S");

  /** Dialects disagree on where these literals end. */
  private static final Pattern UNCLEAR =
      Pattern.compile("\\\\['\"]|\\$\\w*+\\$|\\b[nN]?[qQ]'[\\[{(<!|#]");

  private static final Pattern DEFINITION = Pattern.compile("(?i)\\s++as\\s*+\\(");
  private static final Pattern CALL = Pattern.compile("\\s*+\\(");

  private static final Set<String> AFTER_TABLES =
      Set.of(
          "select", "where", "group", "order", "having", "limit", "window", "values", "qualify",
          "union", "with");

  private enum Place {
    /** In a function's brackets, where FROM names no table. */
    EXPRESSION,
    QUERY,
    BEFORE_TABLE,
    AFTER_TABLE
  }

  private QueryTables() {}

  /**
   * @param from what stands after FROM: a subquery or a join
   */
  static Set<String> in(String from) {
    Set<String> tables = new LinkedHashSet<>();
    if (UNCLEAR.matcher(from).find()) {
      return tables;
    }
    Set<String> defined = new HashSet<>();
    Deque<Place> outer = new ArrayDeque<>();
    Place place = Place.BEFORE_TABLE;
    String previous = "";
    for (Matcher token = TOKEN.matcher(from); token.find(); ) {
      String word = token.group().toLowerCase(Locale.ROOT);
      if (word.equals("(")) {
        outer.push(place == Place.BEFORE_TABLE ? Place.AFTER_TABLE : place);
        place = place == Place.BEFORE_TABLE ? Place.BEFORE_TABLE : Place.EXPRESSION;
      } else if (word.equals(")")) {
        place = outer.isEmpty() ? Place.QUERY : outer.pop();
      } else if (word.equals("select")
          || (place != Place.EXPRESSION && AFTER_TABLES.contains(word))) {
        place = Place.QUERY;
      } else if (startsTable(word, previous, place)) {
        place = Place.BEFORE_TABLE;
      } else if (token.group(1) != null && follows(DEFINITION, from, token)) {
        defined.add(word);
      } else if (token.group(1) != null && place == Place.BEFORE_TABLE && !word.equals("lateral")) {
        place = Place.AFTER_TABLE;
        if (!defined.contains(word)
            && !Character.isDigit(word.charAt(0))
            && !follows(CALL, from, token)) {
          tables.add(token.group());
        }
      }
      previous = word;
    }
    return tables;
  }

  private static boolean startsTable(String word, String previous, Place place) {
    return word.equals("from")
        ? place != Place.EXPRESSION && !previous.equals("distinct")
        : place == Place.AFTER_TABLE && (word.equals("join") || word.equals(","));
  }

  private static boolean follows(Pattern next, String text, Matcher token) {
    return next.matcher(text).region(token.end(), text.length()).lookingAt();
  }
}
