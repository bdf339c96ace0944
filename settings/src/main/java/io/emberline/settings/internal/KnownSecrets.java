package io.emberline.settings.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Secrets that are known by value. The more one is like other text, the less freely it is masked.
 */
final class KnownSecrets {
  /** How unlikely it is that a value stands in a text by chance. */
  enum Rarity {
    /** A word, a number or a location, which may well name a table too. */
    WORD,
    /** Short, but with digits or signs among its letters. */
    MIXED,
    UNIQUE
  }

  private static final int MIN_LENGTH = 4;
  private static final int MIN_UNIQUE_MIXED = 12;
  private static final int MIN_UNIQUE = 16;
  private static final int MIN_FRAGMENT = 5;
  private static final String CUT = "...";

  private final List<String> values;
  private final List<Rarity> rarities = new ArrayList<>();

  KnownSecrets(Collection<String> given) {
    values = new ArrayList<>(given);
    values.removeIf(value -> value.length() < MIN_LENGTH || isPlaceholder(value));
    values.sort(Comparator.comparingInt(String::length).reversed());
    values.forEach(value -> rarities.add(rarityOf(value)));
  }

  KnownSecrets with(Collection<String> more) {
    Set<String> all = new LinkedHashSet<>(values);
    all.addAll(more);
    return new KnownSecrets(all);
  }

  boolean isAnyIn(String text) {
    return values.stream().anyMatch(text::contains);
  }

  String mask(String text, Rarity least) {
    String masked = text;
    boolean isCut = !values.isEmpty() && text.contains(CUT);
    for (int i = 0; i < values.size(); i++) {
      String secret = values.get(i);
      Rarity rarity = rarities.get(i);
      if (rarity == Rarity.UNIQUE) {
        masked = masked.replace(secret, Redactor.MASK);
        masked = isCut ? withoutFragments(masked, secret) : masked;
      } else if (rarity.compareTo(least) >= 0) {
        masked = withoutWord(masked, secret, rarity == Rarity.WORD);
      }
    }
    return masked;
  }

  private static boolean isPlaceholder(String value) {
    return value.isBlank()
        || value.startsWith(Redactor.MASK)
        || List.of("true", "false", "null", "none").stream().anyMatch(value::equalsIgnoreCase);
  }

  private static Rarity rarityOf(String value) {
    boolean isLocation =
        value.contains(":/") || (value.startsWith("/") && value.matches("[a-z\\d/._-]++"));
    if (isLocation) {
      return Rarity.WORD;
    }
    boolean isMixed =
        value.chars().anyMatch(Character::isLetter)
            && value.chars().anyMatch(c -> !Character.isLetter(c) && "_-. ".indexOf(c) < 0);
    if (value.length() >= (isMixed ? MIN_UNIQUE_MIXED : MIN_UNIQUE)) {
      return Rarity.UNIQUE;
    }
    return isMixed ? Rarity.MIXED : Rarity.WORD;
  }

  private static String withoutWord(String text, String word, boolean sparesPaths) {
    int at = text.indexOf(word);
    if (at < 0) {
      return text;
    }
    StringBuilder kept = new StringBuilder();
    int copied = 0;
    for (; at >= 0; at = text.indexOf(word, Math.max(copied, at + 1))) {
      if (!goesOn(text, at - 1, -1, sparesPaths)
          && !goesOn(text, at + word.length(), 1, sparesPaths)) {
        kept.append(text, copied, at).append(Redactor.MASK);
        copied = at + word.length();
      }
    }
    return kept.append(text, copied, text.length()).toString();
  }

  /** Whether a word, or else a path or a dotted name, goes on at this place. */
  private static boolean goesOn(String text, int at, int step, boolean throughPaths) {
    if (at < 0 || at >= text.length()) {
      return false;
    }
    char c = text.charAt(at);
    return Character.isLetterOrDigit(c)
        || (throughPaths
            && (c == '/' || ("._-$".indexOf(c) >= 0 && goesOn(text, at + step, step, false))));
  }

  /** Spark cuts the SQL around an error, and long plans, wherever its limit falls. */
  private static String withoutFragments(String text, String secret) {
    String masked = text;
    for (int cut = masked.indexOf(CUT); cut >= 0; cut = masked.indexOf(CUT, cut + 1)) {
      int after = cut + CUT.length();
      for (int length = secret.length() - 1; length >= MIN_FRAGMENT; length--) {
        if (masked.regionMatches(after, secret, secret.length() - length, length)) {
          masked = masked.substring(0, after) + Redactor.MASK + masked.substring(after + length);
        } else if (masked.regionMatches(cut - length, secret, 0, length)) {
          masked = masked.substring(0, cut - length) + Redactor.MASK + masked.substring(cut);
          cut += Redactor.MASK.length() - length;
          after = cut + CUT.length();
        }
      }
    }
    return masked;
  }
}
