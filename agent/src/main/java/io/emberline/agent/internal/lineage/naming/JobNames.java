package io.emberline.agent.internal.lineage.naming;

import java.text.Normalizer;
import java.util.stream.Collectors;

/** Makes job names as openlineage-spark does, so that a job keeps its history. */
public final class JobNames {
  private static final String JDBC = "JDBCRelation(";
  private static final int MAX_TABLES = 5;

  private JobNames() {}

  /**
   * Returns the part of a plan node's name that may name a job. A scan is named after its relation,
   * which may print an identity hash, offsets or a whole query.
   */
  public static String ofNode(String node) {
    String name = node.indexOf('@') < 0 ? node : node.replaceAll("@\\p{XDigit}{1,8}\\b", "");
    int open = name.indexOf('(');
    if (open < 0) {
      return name;
    }
    int close = name.lastIndexOf(')');
    String inside = close < open ? "?" : name.substring(open + 1, close);
    if (inside.matches("(?:[\\p{L}\\w.$#@-]|\"[^\"]*+\"|`[^`]*+`|\\[[\\w ]*+])*+")) {
      return name;
    }
    if (!name.startsWith(JDBC, open + 1 - JDBC.length())) {
      return name.substring(0, open);
    }
    String tables =
        QueryTables.in(inside).stream().limit(MAX_TABLES).collect(Collectors.joining(", "));
    return name.substring(0, open + 1) + tables + (close < open ? "" : name.substring(close));
  }

  /** Turns {@code MyETLJob-v2.1} into {@code my_etl_job_v2_1}. */
  public static String normalize(String text) {
    String plain = withoutAccents(withoutPunctuationAtEnds(text));
    StringBuilder name = new StringBuilder(plain.length() + 8);
    boolean needsBreak = false;
    for (int i = 0; i < plain.length(); i++) {
      char c = plain.charAt(i);
      if (!isLetterOrDigit(c)) {
        needsBreak = true;
        continue;
      }
      if (needsBreak || startsWord(plain, i)) {
        name.append('_');
      }
      needsBreak = false;
      name.append(Character.toLowerCase(c));
    }
    return (needsBreak ? name.append('_') : name).toString();
  }

  private static boolean startsWord(String text, int i) {
    if (i == 0 || !isUpper(text.charAt(i))) {
      return false;
    }
    return !isUpper(text.charAt(i - 1)) || (i + 1 < text.length() && isLower(text.charAt(i + 1)));
  }

  private static String withoutPunctuationAtEnds(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && !isWordCharacter(text.charAt(start))) {
      start++;
    }
    while (end > start && !isWordCharacter(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static String withoutAccents(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 128) {
        return Normalizer.normalize(text, Normalizer.Form.NFKD).replaceAll("\\p{M}", "");
      }
    }
    return text;
  }

  private static boolean isWordCharacter(char c) {
    return c == '_' || isLetterOrDigit(c);
  }

  private static boolean isLetterOrDigit(char c) {
    return isUpper(c) || isLower(c) || (c >= '0' && c <= '9');
  }

  private static boolean isUpper(char c) {
    return c >= 'A' && c <= 'Z';
  }

  private static boolean isLower(char c) {
    return c >= 'a' && c <= 'z';
  }
}
