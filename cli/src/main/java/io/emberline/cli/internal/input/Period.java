package io.emberline.cli.internal.input;

import io.emberline.facets.internal.text.Units;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options {@code --since} and {@code --last}, which every command shares. */
public final class Period {
  private static final Pattern AGE =
      Pattern.compile("(\\d{1,5}) ?(m|h|d|w|(?:min|minute|hour|day|week)s?)");
  private static final Map<Character, Duration> UNITS =
      Map.of(
          'm', Duration.ofMinutes(1),
          'h', Duration.ofHours(1),
          'd', Duration.ofDays(1),
          'w', Duration.ofDays(7));

  @Spec private CommandSpec command = CommandSpec.create();

  private Optional<Instant> since = Optional.empty();
  private OptionalInt last = OptionalInt.empty();

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description =
          "Only runs that ended at or after a date (2026-03-01), a time (2026-03-01T06:00, in UTC"
              + " unless it has an offset) or an age (12h, 7d).")
  void setSince(String text) {
    Optional<Instant> time = ago(text).or(() -> day(text)).or(() -> EventShape.time(text));
    narrow(time.orElseThrow(() -> refusal("--since", text, "2026-03-01, 2026-03-01T06:00 or 7d")));
  }

  @Option(
      names = "--last",
      paramLabel = "N",
      description = "Only the last N runs of each application. With an age (7d), as --since.")
  void setLast(String text) {
    if (text.strip().matches("[1-9]\\d{0,8}")) {
      last = OptionalInt.of(Integer.parseInt(text.strip()));
    } else {
      narrow(ago(text).orElseThrow(() -> refusal("--last", text, "a count from 1, or 7d")));
    }
  }

  /** Whether either option was given. */
  public boolean isLimited() {
    return since.isPresent() || last.isPresent();
  }

  Optional<Instant> since() {
    return since;
  }

  OptionalInt last() {
    return last;
  }

  String nothingLeft() {
    return "no run ended since " + since.map(Units::moment).orElse("the start of the input");
  }

  private void narrow(Instant time) {
    since = since.filter(time::isBefore).or(() -> Optional.of(time));
  }

  private static Optional<Instant> ago(String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    Matcher age = AGE.matcher(plain);
    if (!age.matches()) {
      return Optional.empty();
    }
    char unit = age.group(2).charAt(0);
    return Optional.ofNullable(UNITS.get(unit))
        .map(length -> Instant.now().minus(length.multipliedBy(Long.parseLong(age.group(1)))));
  }

  private static Optional<Instant> day(String text) {
    try {
      return Optional.of(LocalDate.parse(text.strip()).atStartOfDay().toInstant(ZoneOffset.UTC));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private ParameterException refusal(String option, String text, String examples) {
    return new ParameterException(
        command.commandLine(), option + " cannot be '" + text + "'; write " + examples);
  }
}
