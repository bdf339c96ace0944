package io.emberline.settings.internal;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import java.util.regex.Pattern;

/** Parses points in time as people type them. One without a zone is in UTC. */
public final class Moments {
  /** What {@link #since} takes, for a message. */
  public static final String EXAMPLES = "2026-03-01, 2026-03-01T06:00 or 7d";

  private static final Pattern BARE_OFFSET = Pattern.compile("([+-]\\d\\d)(\\d\\d)$");
  private static final int LAST_YEAR = 9999;

  private Moments() {}

  /** The value of {@code --since}: an age, the start of a day, or a time. */
  public static Optional<Instant> since(String text, Instant now) {
    return Quantities.duration(text)
        .map(now::minus)
        .or(() -> time(text))
        .or(() -> time(text.strip() + "T00:00"));
  }

  /** ISO 8601, also with a space for the T, or an offset without a colon. */
  public static Optional<Instant> time(String text) {
    try {
      TemporalAccessor parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              BARE_OFFSET.matcher(text.strip().replace(' ', 'T')).replaceFirst("$1:$2"),
              ZonedDateTime::from,
              LocalDateTime::from);
      ZonedDateTime time =
          parsed instanceof ZonedDateTime
              ? (ZonedDateTime) parsed
              : LocalDateTime.from(parsed).atZone(ZoneOffset.UTC);
      return Math.abs(time.getYear()) > LAST_YEAR
          ? Optional.empty()
          : Optional.of(time.toInstant());
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
