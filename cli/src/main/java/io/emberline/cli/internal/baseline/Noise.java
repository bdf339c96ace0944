package io.emberline.cli.internal.baseline;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far a sound figure may be from its forecast, judged by the errors of earlier forecasts. */
final class Noise {
  private static final int FEWEST_ERRORS = 5;
  private static final int LATELY = 11;

  /** The weights of the errors at this time of the week or day, and of the latest errors. */
  private static final double AT_THIS_TIME = 0.35;

  private static final double OF_LATE = 0.25;

  /** A change that is tiny, or small and not many times the noise, is not worth waking anyone. */
  private static final double TINY = Math.log(1.05);

  private static final double SMALL = Math.log(1.25);
  private static final double MANY_TIMES = 12;

  private Noise() {}

  /** The greatest distance from the forecast that is no alert, as a logarithm. */
  static double reach(Observation next, List<Observation> recent, double forecast) {
    double[] sizes = sizes(recent, true);
    if (sizes.length < FEWEST_ERRORS) {
      sizes = sizes(recent, false);
    }
    if (sizes.length == 0) {
      return Double.POSITIVE_INFINITY;
    }
    double lately = Robust.deviation(Arrays.copyOf(sizes, Math.min(LATELY, sizes.length)));
    double overall = Robust.deviation(sizes);
    double[] alike = sizes(next.daysBefore.isEmpty() ? next.weeksBefore : next.daysBefore, false);
    double atThisTime = alike.length < 4 ? overall : Robust.deviation(alike);
    double deviation =
        (1 - AT_THIS_TIME - OF_LATE) * overall + AT_THIS_TIME * atThisTime + OF_LATE * lately;
    double counting = Math.min(1, overall * Math.exp(typical(recent) / 2)) / Math.exp(forecast / 2);
    deviation = Math.max(deviation, counting);
    double least = Math.max(TINY, Math.min(SMALL, MANY_TIMES * deviation));
    return Math.max(least, Robust.reach(sizes.length) * deviation);
  }

  private static double typical(List<Observation> recent) {
    return recent.stream().mapToDouble(run -> run.level).average().orElse(0);
  }

  private static double[] sizes(List<? extends @Nullable Observation> runs, boolean seasoned) {
    double[] sizes = new double[runs.size()];
    int count = 0;
    for (Observation run : runs) {
      if (run != null && !Double.isNaN(run.error) && (!seasoned || run.seasoned)) {
        sizes[count++] = Math.abs(run.error);
      }
    }
    return Arrays.copyOf(sizes, count);
  }
}
