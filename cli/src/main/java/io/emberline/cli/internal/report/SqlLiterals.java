package io.emberline.cli.internal.report;

import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts {@code ?} in the place of a statement's strings and numbers, and drops its comments. It
 * needs no grammar, so it takes any dialect and a statement that was cut short. In doubt it masks.
 */
final class SqlLiterals {
  static final String MASK = "?";

  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)(?:0x\\p{XDigit}++|(?:\\d++\\.?+\\d*+|\\.\\d++)(?:e[-+]?\\d++)?+(?:bd|[lsydf])?+)(?![\\p{L}_])");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]++");
  private static final Pattern DOLLARS = Pattern.compile("\\$[A-Za-z_]*+\\$");

  /** Spark Connect describes a job by the client's whole request. */
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?is)^Spark Connect - |^\\W{0,9}(?:select|values|explain)\\b|\\b(?:select\\b.{0,2000}?\\bfrom"
              + "|with\\s++\\S++\\s++as\\s*+\\(|insert\\s++(?:into|overwrite)|merge\\s++into|delete\\s++from"
              + "|update\\s++\\S++(?:\\s++\\S++){0,2}?\\s++set|call\\s++[\\w.]++\\(|load\\s++data\\s++(?:local|inpath)"
              + "|(?:create|replace|alter|cache|truncate|restore)\\s++(?:\\w++\\s++){0,3}?(?:table|view)"
              + "|optimize\\s++\\S++\\s++where)(?!(?<=\\w)\\w)");

  private final String sql;
  private final Consumer<String> found;
  private final StringBuilder kept = new StringBuilder();
  private final Matcher token;
  private int at;

  private SqlLiterals(String sql, Consumer<String> found) {
    this.sql = sql;
    this.found = found;
    token = WORD.matcher(sql);
  }

  static String masked(String sql) {
    return masked(sql, literal -> {});
  }

  /** {@code found} is given each literal, without its quotes. */
  static String masked(String sql, Consumer<String> found) {
    SqlLiterals reader = new SqlLiterals(sql, found);
    while (reader.at < sql.length()) {
      reader.readToken();
    }
    return reader.kept.toString();
  }

  /** For words that may quote a statement, such as a description: masks from where one begins. */
  static String maskedInProse(String text) {
    Matcher statement = STATEMENT.matcher(text);
    if (!statement.find()) {
      return text;
    }
    int start = statement.start();
    return text.substring(0, start) + masked(text.substring(start));
  }

  private void readToken() {
    char first = sql.charAt(at);
    if (first == '\'' || first == '"') {
      int end = closingQuote(first);
      mask(at + 1, end, end + 1);
    } else if (first == '`') {
      keepUntil(after("`", at + 1));
    } else if (sql.startsWith("--", at)) {
      at = sql.indexOf('\n', at) < 0 ? sql.length() : sql.indexOf('\n', at);
    } else if (sql.startsWith("/*", at) && !sql.startsWith("/*+", at)) {
      skipComment();
    } else if (isNext(DOLLARS)) {
      int end = after(token.group(), token.end());
      mask(token.end(), Math.max(token.end(), end - token.group().length()), end);
    } else if (isNext(NUMBER)) {
      mask(at, token.end(), token.end());
    } else {
      keepUntil(isNext(WORD) ? token.end() : at + 1);
    }
  }

  /** The end of the text, if the string is not closed or if dialects differ on where it is. */
  private int closingQuote(char quote) {
    boolean isRaw = sql.substring(Math.max(0, at - 2), at).matches("(?s)\\W?[rR]");
    for (int i = at + 1; i < sql.length(); i++) {
      boolean quoteFollows = i + 1 < sql.length() && sql.charAt(i + 1) == quote;
      if (sql.charAt(i) == '\\' && !isRaw) {
        if (quoteFollows && i + 2 < sql.length() && !Character.isLetterOrDigit(sql.charAt(i + 2))) {
          break;
        }
        i++;
      } else if (sql.charAt(i) == quote) {
        if (!quoteFollows) {
          return i;
        }
        i++;
      }
    }
    return sql.length();
  }

  /** Comments nest. */
  private void skipComment() {
    int depth = 0;
    do {
      int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
    } while (depth > 0 && at < sql.length());
    kept.append(' ');
  }

  private boolean isNext(Pattern pattern) {
    return token.usePattern(pattern).region(at, sql.length()).lookingAt();
  }

  private int after(String closing, int from) {
    int index = sql.indexOf(closing, from);
    return index < 0 ? sql.length() : index + closing.length();
  }

  private void keepUntil(int end) {
    kept.append(sql, at, end);
    at = end;
  }

  private void mask(int start, int end, int next) {
    found.accept(sql.substring(start, end));
    kept.append(MASK);
    at = next;
  }
}
