package io.emberline.cli;

import static io.emberline.cli.Sample.action;
import static io.emberline.cli.Sample.application;
import static io.emberline.cli.Sample.log;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options --since and --last. */
class PeriodTest {
  private static final int DAY = 86_400;

  @Test
  void lastKeepsWholeRunsOfEachApplicationInAnyOrderOfFiles() {
    String newest = night("etl_2026-03-03", 2);
    String other = night("weekly", 0);
    String all = newest + night("etl_2026-03-01", 0) + other + night("etl_2026-03-02", 1);

    assertThat(Invocation.piping(all, "tail", "--json", "--last", "1").out())
        .isEqualTo(newest + other);
    assertThat(Invocation.piping(all, "tail", "--json", "--last", "3").out()).isEqualTo(all);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2026-03-02", "2026-03-02T00:00", "2026-03-02 00:00:00", "2026-03-02T01:00+01:00"})
  void sinceKeepsTheStartOfARunThatWasOpenThen(String since) {
    String across = log(action("START", "late", DAY - 5), action("COMPLETE", "late", DAY + 5));

    assertThat(
            Invocation.piping(night("etl", 0) + across, "tail", "--json", "--since", since).out())
        .isEqualTo(across);
  }

  @ParameterizedTest
  @CsvSource({"--since, 2d", "--since, 48 hours", "--last, 2D"})
  void anAgeCountsBackFromNow(String option, String age) {
    String recent = log(endedAgo("recent", Duration.ofDays(1)));
    String all = log(endedAgo("old", Duration.ofDays(3))) + recent;

    assertThat(Invocation.piping(all, "tail", "--json", option, age).out()).isEqualTo(recent);
  }

  @ParameterizedTest
  @CsvSource({
    "--since, 01/03/2026, --since cannot be '01/03/2026'; write 2026-03-01",
    "--last, 0, --last cannot be '0'",
    "--since, 2027-01-01, no run ended since 2027-01-01 00:00:00 UTC"
  })
  void explainsWhatItCannotUse(String option, String value, String message) {
    Invocation tail = Invocation.piping(night("etl", 0), "tail", option, value);

    assertThat(tail.err()).startsWith("emberline: " + message);
    assertThat(tail.exitCode()).isEqualTo(2);
  }

  private static Sample endedAgo(String run, Duration age) {
    Sample sample = action("COMPLETE", run, 0);
    sample.json.put("eventTime", Instant.now().minus(age).toString());
    return sample;
  }

  private static String night(String name, int day) {
    long start = (long) day * DAY + 60;
    return log(
            application("START", start),
            action("COMPLETE", "load", start + 1),
            application("COMPLETE", start + 2))
        .replace("\"app\"", "\"" + name + day + "\"")
        .replace("\"load\"", "\"load-" + name + day + "\"")
        .replace("nightly", name);
  }
}
