package io.emberline.settings.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses sizes and lengths of time, for settings, options and rules alike. */
public final class Quantities {
  private static final Pattern QUANTITY = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*([a-z]*)");
  private static final Map<String, Long> BYTES =
      Map.of(
          "b?",
          1L,
          "k(?:i?b)?",
          1L << 10,
          "m(?:i?b)?",
          1L << 20,
          "g(?:i?b)?",
          1L << 30,
          "t(?:i?b)?",
          1L << 40);
  private static final Map<String, Long> MILLIS =
      Map.of(
          "ms", 1L,
          "s|secs?|seconds?", 1_000L,
          "m|mins?|minutes?", 60_000L,
          "h|hours?", 3_600_000L,
          "d|days?", 86_400_000L,
          "w|weeks?", 604_800_000L);

  private Quantities() {}

  /** Such as {@code 500ms}, {@code 1.5h} or {@code 2 days}. A number without a unit is none. */
  public static Optional<Duration> duration(String text) {
    return scaled(text, MILLIS).map(Duration::ofMillis);
  }

  /** As in Spark's settings, where a bare number counts seconds. Throws if it is no time. */
  static Duration time(String text) {
    return duration(text).or(() -> duration(text + "s")).orElseThrow();
  }

  /** Throws if it is no size. */
  static long bytes(String text) {
    return scaled(text, BYTES).orElseThrow();
  }

  /** The units are keyed by a pattern of their spellings. */
  private static Optional<Long> scaled(String text, Map<String, Long> units) {
    Matcher parts = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
    return units.entrySet().stream()
        .filter(unit -> parts.matches() && parts.group(2).matches(unit.getKey()))
        .findAny()
        .map(unit -> new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit.getValue())))
        .map(BigDecimal::toBigInteger)
        .filter(whole -> whole.bitLength() < Long.SIZE)
        .map(BigInteger::longValue);
  }
}
