package io.emberline.facets.internal.read;

import io.emberline.facets.internal.text.Units;
import java.util.OptionalLong;
import java.util.function.LongFunction;

/** A sum that knows whether some of its terms were not measured. */
public final class Total {
  private long sum;
  private boolean measured;
  private boolean partial;

  public void add(OptionalLong term) {
    sum += Math.min(term.orElse(0), Long.MAX_VALUE - sum);
    measured |= term.isPresent();
    partial |= term.isEmpty();
  }

  /** The sum, if every term was measured. */
  public OptionalLong exact() {
    return measured && !partial ? OptionalLong.of(sum) : OptionalLong.empty();
  }

  /** The sum in its unit, marked if it is only a lower bound. */
  public String format(LongFunction<String> unit) {
    return measured ? (partial ? ">=" : "") + unit.apply(sum) : Units.ABSENT;
  }
}
