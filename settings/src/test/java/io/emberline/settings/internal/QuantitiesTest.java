package io.emberline.settings.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource({
    "500ms, PT0.5S",
    "90 Secs, PT90S",
    "2MIN, PT2M",
    "1.5h, PT90M",
    "48 hours, P2D",
    "1w, P7D",
    "26,",
    "-1s,",
    "1 month,",
    "99999999999999w,"
  })
  void aDurationNeedsItsUnit(String text, Duration expected) {
    assertThat(Quantities.duration(text)).isEqualTo(Optional.ofNullable(expected));
  }

  @Test
  void aSettingCountsSecondsWithoutOne() {
    assertThat(Quantities.time("26")).isEqualTo(Duration.ofSeconds(26));
    assertThat(Quantities.time("26m")).isEqualTo(Duration.ofMinutes(26));
  }

  @ParameterizedTest
  @CsvSource({"12, 12", "12b, 12", "2k, 2048", "1.5 MiB, 1572864", "1GB, 1073741824"})
  void sizesArePowersOfTwo(String text, long expected) {
    assertThat(Quantities.bytes(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-01, 2026-03-01T00:00:00Z",
    "2026-03-01 06:00, 2026-03-01T06:00:00Z",
    "2026-03-01T06:00+0100, 2026-03-01T05:00:00Z",
    "12h, 2026-03-09T12:00:00Z",
    "2026-02-30,",
    "01/03/2026,"
  })
  void sinceIsADayATimeOrAnAge(String text, Instant expected) {
    assertThat(Moments.since(text, Instant.parse("2026-03-10T00:00:00Z")))
        .isEqualTo(Optional.ofNullable(expected));
  }
}
