package io.emberline.cli.internal.check;

import io.emberline.cli.internal.baseline.Band;
import io.emberline.cli.internal.baseline.Baseline;
import io.emberline.cli.internal.baseline.Robust;
import io.emberline.cli.internal.baseline.UsualRange;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Optional;

/** How long some recurring work usually takes, by its latest efforts and their rows. */
public final class UsualDuration {
  private static final int MEMORY = 28;
  private static final double MARGIN = Math.log(2);
  private static final double LEAST_DELAY_MILLIS = 30_000;

  private final Deque<Effort> earlier = new ArrayDeque<>();

  /** The milliseconds that an effort's rows explain, once there are enough earlier ones. */
  public Optional<Long> millisFor(Effort effort) {
    return expect(effort, 1).map(band -> Math.round(band.expected()));
  }

  Optional<Band> expect(Effort effort, double width) {
    if (earlier.size() < Baseline.FEWEST_RUNS) {
      return Optional.empty();
    }
    double usualRows = Robust.median(earlier.stream().mapToDouble(then -> then.rows).toArray());
    double load = effort.load(usualRows);
    return UsualRange.of(
            earlier.stream().mapToDouble(then -> Math.log(then.millis / then.load(usualRows))))
        .map(
            usual -> {
              double expected = load * Math.exp(usual.median());
              double high = load * Math.exp(usual.high(MARGIN, width));
              return Band.of(
                  0,
                  expected,
                  Math.max(high, expected + LEAST_DELAY_MILLIS),
                  Band.Basis.RECENT_RUNS);
            });
  }

  /** The earlier effort whose length is nearest to this one. */
  Optional<Effort> nearest(double millis) {
    return earlier.stream().min(Comparator.comparingDouble(then -> Math.abs(then.millis - millis)));
  }

  public void remember(Effort effort) {
    earlier.addFirst(effort);
    if (earlier.size() > MEMORY) {
      earlier.removeLast();
    }
  }
}
