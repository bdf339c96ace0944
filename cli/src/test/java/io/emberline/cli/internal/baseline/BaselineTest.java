package io.emberline.cli.internal.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BaselineTest {
  private static final LocalDate MONDAY = LocalDate.of(2025, 1, 6);
  private static final int LEARNING = 70;

  enum Shape {
    CONSTANT,
    WEEKENDS,
    IDLE_WEEKENDS,
    GROWING,
    SNAPSHOT,
    WEEK_TO_DATE,
    MONTH_TO_DATE,
    MONTH_END,
    SUMMER;

    double rows(int night, Random random) {
      double noisy = 20_000 * (1 + 0.04 * random.nextGaussian());
      switch (this) {
        case CONSTANT:
          return 195;
        case WEEKENDS:
          return noisy * (night % 7 < 5 ? 1 : 0.4);
        case IDLE_WEEKENDS:
          return night % 7 < 5 ? noisy : 0;
        case GROWING:
          return noisy * Math.pow(1.02, night);
        case SNAPSHOT:
          return 1e6 + 5_000.0 * night;
        case WEEK_TO_DATE:
          return noisy * (night % 7 + 1);
        case MONTH_TO_DATE:
          return 20_000.0 * MONDAY.plusDays(night).getDayOfMonth();
        case MONTH_END:
          return noisy * (MONDAY.plusDays(night + 1L).getDayOfMonth() == 1 ? 4 : 1);
        case SUMMER:
          return noisy * (2 + Math.sin(night / 58.0));
      }
      throw new AssertionError(this);
    }
  }

  private static List<Integer> alerts(int count, int daysApart, IntToDoubleFunction rows) {
    Baseline baseline = new Baseline(1);
    List<Integer> alerts = new ArrayList<>();
    for (int run = 0; run < count; run++) {
      long value = Math.round(rows.applyAsDouble(run));
      long time = (MONDAY.toEpochDay() + (long) run * daysApart) * Timeline.DAY + 7_200;
      if (baseline.judge(time, value).filter(band -> !band.contains((double) value)).isPresent()) {
        alerts.add(run);
      }
    }
    return alerts;
  }

  @ParameterizedTest
  @EnumSource(Shape.class)
  void catchesPlantedFaultsAndNextToNothingElse(Shape shape) {
    Random random = new Random(shape.name().hashCode());
    Map<Integer, Double> faults =
        Map.of(100, 0.5, 107, 2.0, 130, 0.0, 163, 0.55, 164, 0.55, 200, 1.6);

    List<Integer> alerts =
        alerts(250, 1, night -> shape.rows(night, random) * faults.getOrDefault(night, 1.0));

    assertThat(alerts).containsAll(faults.keySet());
    assertThat(alerts)
        .filteredOn(night -> night >= LEARNING && !faults.containsKey(night))
        .hasSizeLessThan(2);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.3, 2})
  void aLastingChangeAlarmsThreeTimes(double factor) {
    Random random = new Random(1);

    assertThat(
            alerts(100, 1, night -> Shape.WEEKENDS.rows(night, random) * (night < 44 ? 1 : factor)))
        .containsExactly(44, 45, 46);
  }

  @Test
  void aLastingChangeOfAWeeklyJobAlarmsOnce() {
    assertThat(alerts(30, 7, week -> week < 20 ? 1_000 : 3_000)).containsExactly(20);
  }

  @Test
  void theEndOfAnOutageIsNoAlert() {
    assertThat(alerts(70, 1, night -> night >= 40 && night < 45 ? 300 : night == 50 ? 300 : 1_000))
        .containsExactly(40, 41, 42, 50);
  }

  @Test
  void aNewHabitOfOneWeekdayIsLearnt() {
    assertThat(alerts(120, 1, night -> night >= 42 && night % 7 == 2 ? 3_000 : 1_000))
        .containsExactly(44, 51);
  }

  @Test
  void lastYearsHolidayIsExpected() {
    Set<LocalDate> thanksgiving = Set.of(LocalDate.of(2025, 11, 27), LocalDate.of(2026, 11, 26));

    assertThat(alerts(700, 1, night -> thanksgiving.contains(MONDAY.plusDays(night)) ? 400 : 1_000))
        .map(MONDAY::plusDays)
        .containsExactly(LocalDate.of(2025, 11, 27));
  }

  @Test
  void smallCountsMayVaryButAConstantMayNotVanish() {
    Random random = new Random(1);

    assertThat(
            alerts(300, 1, night -> random.ints(40, 0, 10).filter(draw -> draw == 0).count() * 1.0))
        .isEmpty();
    assertThat(alerts(60, 1, night -> night == 30 ? 6 : night == 40 ? 0 : night == 50 ? 10 : 5))
        .containsExactly(40, 50);
  }

  @Test
  void rowsWhereThereNeverWereAnyAreAnAlert() {
    assertThat(alerts(20, 1, night -> night == 15 ? 5_000 : 0)).containsExactly(15);
  }
}
