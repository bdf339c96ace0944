package io.emberline.agent.internal.naming;

import java.text.Normalizer;

/** Makes job names as openlineage-spark does, so that a job keeps its history. */
public final class JobNames {
  private JobNames() {}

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
