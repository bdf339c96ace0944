package io.emberline.settings.internal;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses sizes and times as Spark writes them; throws a runtime exception on anything else. */
final class Quantities {
  private static final Pattern QUANTITY = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*([a-z]*)");
  private static final Map<String, Long> BYTES =
      Map.of("", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30, "t", 1L << 40);
  private static final Map<String, Long> MILLIS =
      Map.of(
          "ms", 1L,
          "", 1_000L,
          "s", 1_000L,
          "m", 60_000L,
          "min", 60_000L,
          "h", 3_600_000L,
          "d", 86_400_000L);

  private Quantities() {}

  static long bytes(String text) {
    return scale(text.replaceFirst("(?i)i?b$", ""), BYTES);
  }

  static Duration duration(String text) {
    return Duration.ofMillis(scale(text, MILLIS));
  }

  private static long scale(String text, Map<String, Long> units) {
    Matcher parts = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
    Long unit = parts.matches() ? units.get(parts.group(2)) : null;
    if (unit == null) {
      throw new IllegalArgumentException(text);
    }
    BigDecimal scaled = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit));
    return scaled.toBigInteger().longValueExact();
  }
}
