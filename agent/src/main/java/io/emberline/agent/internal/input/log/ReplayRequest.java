package io.emberline.agent.internal.input.log;

import com.google.auto.value.AutoValue;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The arguments of a replay. */
@AutoValue
abstract class ReplayRequest {
  static final long ALWAYS = Long.MIN_VALUE;

  static final String USAGE =
      String.join(
          "\n",
          "Usage: spark-submit [--conf KEY=VALUE]... --class io.emberline.agent.Replay \\",
          "         emberline-spark.jar [--since WHEN] PATH...",
          "",
          "Makes OpenLineage events of Spark's event logs, and sends them as the listener would.",
          "",
          "  PATH          An event log, or a folder, wildcard or zip archive that holds some.",
          "  --since WHEN  Only applications that ran at or after a date (2026-03-01), a time",
          "                (2026-03-01T06:00, in UTC unless it has an offset) or an age (12h, 7d).");

  private static final String SINCE = "--since";
  private static final Pattern AGE =
      Pattern.compile("(\\d{1,5}) ?(m|h|d|w|(?:min|minute|hour|day|week)s?)");

  abstract List<String> paths();

  abstract long sinceMillis();

  /** Throws an {@link IllegalArgumentException} that says what is wrong with them. */
  static ReplayRequest parse(List<String> arguments, Instant now) {
    List<String> paths = new ArrayList<>();
    long since = ALWAYS;
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      if (argument.equals(SINCE)) {
        since = moment(rest.hasNext() ? rest.next() : "", now).toEpochMilli();
      } else if (argument.startsWith(SINCE + "=")) {
        since = moment(argument.substring(SINCE.length() + 1), now).toEpochMilli();
      } else if (argument.startsWith("-")) {
        throw new IllegalArgumentException(
            argument + " is no option of the replay. Spark's own options go before the jar.");
      } else {
        paths.add(argument);
      }
    }
    if (paths.isEmpty()) {
      throw new IllegalArgumentException("Name at least one event log, or a folder of them.");
    }
    return new AutoValue_ReplayRequest(List.copyOf(paths), since);
  }

  private static Instant moment(String typed, Instant now) {
    String text = typed.strip();
    Matcher age = AGE.matcher(text.toLowerCase(Locale.ROOT));
    if (age.matches()) {
      return now.minus(unit(age.group(2).charAt(0)).multipliedBy(Long.parseLong(age.group(1))));
    }
    try {
      if (!text.contains(":")) {
        return LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
      }
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
      return time instanceof LocalDateTime
          ? ((LocalDateTime) time).toInstant(ZoneOffset.UTC)
          : Instant.from(time);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          SINCE + " is '" + typed + "', expected 2026-03-01, 2026-03-01T06:00 or 7d.", e);
    }
  }

  private static Duration unit(char letter) {
    switch (letter) {
      case 'm':
        return Duration.ofMinutes(1);
      case 'h':
        return Duration.ofHours(1);
      default:
        return Duration.ofDays(letter == 'w' ? 7 : 1);
    }
  }
}
