package io.emberline.facets.internal.stages;

import com.google.auto.value.AutoValue;
import java.util.List;

/** Why a stage ends in a shuffle. */
@AutoValue
public abstract class Boundary {
  public static final Boundary UNKNOWN = of(Cause.OTHER, List.of());

  /** The kind of operation that needed its rows moved. */
  public enum Cause {
    AGGREGATE,
    JOIN,
    SORT,
    WINDOW,
    REPARTITION,
    OTHER
  }

  public abstract Cause cause();

  /** The names of the columns that decide where a row goes. */
  public abstract List<String> keys();

  public static Boundary of(Cause cause, List<String> keys) {
    return new AutoValue_Boundary(cause, List.copyOf(keys));
  }
}
