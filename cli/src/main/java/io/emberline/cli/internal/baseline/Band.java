package io.emberline.cli.internal.baseline;

import com.google.auto.value.AutoValue;

/** What a figure was expected to be, and how far from that it may lie without an alert. */
@AutoValue
public abstract class Band {
  /** What the expectation mostly rests on. */
  public enum Basis {
    RECENT_RUNS,
    TIME_OF_DAY,
    WEEKDAY,
    /** Earlier months, or last year, had the same rise or dip on this day. */
    CALENDAR
  }

  public static Band of(double low, double expected, double high, Basis basis) {
    return new AutoValue_Band(low, expected, high, basis);
  }

  public abstract double low();

  public abstract double expected();

  public abstract double high();

  public abstract Basis basis();

  public boolean contains(double value) {
    return low() <= value && value <= high();
  }

  /** The band for the sum of two figures. */
  public Band plus(Band other) {
    return of(low() + other.low(), expected() + other.expected(), high() + other.high(), basis());
  }

  /** This band, grown to cover another. */
  public Band covering(Band other) {
    return of(Math.min(low(), other.low()), expected(), Math.max(high(), other.high()), basis());
  }
}
