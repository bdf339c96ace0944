package io.emberline.facets;

import com.google.auto.value.AutoValue;

/** A loss of detail. It is one line of a run's {@code extractionError} facet. */
@AutoValue
public abstract class Problem {
  Problem() {}

  /** Stays the same from release to release, while the message may change. */
  public abstract String code();

  public abstract String message();

  public static Problem of(String code, String message) {
    return new AutoValue_Problem(code, message);
  }
}
