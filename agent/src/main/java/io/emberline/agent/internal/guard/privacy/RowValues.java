package io.emberline.agent.internal.guard.privacy;

import io.emberline.settings.internal.Redactor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of rows that one error quotes. They are no secret to any other error or event. */
public final class RowValues {
  /** A shorter value is masked only where it is quoted, since it may be any line's number. */
  private static final int MIN_REPEATED_LENGTH = 4;

  private static final int MAX_REPEATED_LENGTH = 10_000;
  private static final int MAX_VALUES = 50;

  private final @Nullable Pattern repeats;

  private RowValues(@Nullable Pattern repeats) {
    this.repeats = repeats;
  }

  /**
   * Finds the values of one error.
   *
   * @param texts all that is known of the error, such as its message and its stack trace
   */
  public static RowValues quotedIn(@Nullable String... texts) {
    Set<String> found = new LinkedHashSet<>();
    for (String text : texts) {
      if (text != null) {
        quotesIn(text).forEach(quote -> found.add(text.substring(quote.start, quote.end)));
      }
    }
    List<String> values = new ArrayList<>();
    found.stream()
        .filter(v -> v.length() >= MIN_REPEATED_LENGTH && v.length() <= MAX_REPEATED_LENGTH)
        .limit(MAX_VALUES)
        .sorted(Comparator.comparingInt(String::length).reversed())
        .forEach(value -> values.add(Pattern.quote(value)));
    // A frame is matched so that it is passed over. Nor is a part of a word or of a path a value.
    return new RowValues(
        values.isEmpty()
            ? null
            : Pattern.compile(
                "(\\n\\tat .*+)|(?<![\\w/]|\\w\\.)(?:"
                    + String.join("|", values)
                    + ")(?![\\w/]|\\.\\w)"));
  }

  /** Masks the values where this text of the error quotes them, and wherever it repeats them. */
  public String mask(String text) {
    StringBuilder kept = new StringBuilder();
    int copied = 0;
    for (Quote quote : quotesIn(text)) {
      if (quote.start >= copied) {
        kept.append(text, copied, quote.start).append(Redactor.MASK);
      }
      copied = Math.max(copied, quote.end);
    }
    kept.append(text, copied, text.length());
    return repeats == null
        ? kept.toString()
        : repeats
            .matcher(kept)
            .replaceAll(
                match ->
                    match.group(1) != null
                        ? Matcher.quoteReplacement(match.group())
                        : Redactor.MASK);
  }

  private static List<Quote> quotesIn(String text) {
    List<Quote> quotes = new ArrayList<>();
    ErrorClasses.find(text, quotes);
    ErrorWordings.find(text, quotes);
    quotes.replaceAll(quote -> quote.bare(text));
    quotes.removeIf(quote -> !quote.showsValue(text));
    quotes.sort(Comparator.comparingInt(quote -> quote.start));
    return quotes;
  }
}
