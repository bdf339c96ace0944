package io.emberline.facets.internal.narration;

import com.google.auto.value.AutoValue;
import java.util.OptionalDouble;

/** What the user pays, in any one currency. */
@AutoValue
public abstract class Prices {
  public static final Prices UNKNOWN = of(OptionalDouble.empty(), OptionalDouble.empty());

  public static Prices of(OptionalDouble perCoreHour, OptionalDouble perTerabyte) {
    return new AutoValue_Prices(perCoreHour, perTerabyte);
  }

  abstract OptionalDouble perCoreHour();

  /** For 10^12 bytes scanned. */
  abstract OptionalDouble perTerabyte();
}
