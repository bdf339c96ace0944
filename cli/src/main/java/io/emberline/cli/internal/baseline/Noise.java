package io.emberline.cli.internal.baseline;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far a sound figure may be from its forecast, judged by the errors of earlier forecasts. */
final class Noise {
  private static final int FEWEST_ERRORS = 5;
  private static final int FEWEST_AT_THIS_TIME = 4;
  private static final int LATEST_ERRORS = 11;

  /** Nights and weekends are noisier than the rest, and so are some seasons. */
  private static final double WEIGHT_OF_THIS_TIME = 0.3;

  private static final double WEIGHT_OF_LATEST = 0.35;

  private Noise() {}

  /** The greatest distance from the forecast that is no alert, as a logarithm. */
  static double reach(Observation next, List<Observation> recent, double forecast) {
    double[] sizes = sizes(recent, true);
    if (sizes.length < FEWEST_ERRORS) {
      sizes = sizes(recent, false);
    }
    double latest = Robust.deviation(Arrays.copyOf(sizes, Math.min(LATEST_ERRORS, sizes.length)));
    double overall = Robust.deviation(sizes);
    double[] alike = sizes(next.daysBefore.isEmpty() ? next.weeksBefore : next.daysBefore, false);
    double atThisTime = alike.length < FEWEST_AT_THIS_TIME ? overall : Robust.deviation(alike);
    double deviation =
        overall
            + WEIGHT_OF_THIS_TIME * (atThisTime - overall)
            + WEIGHT_OF_LATEST * (latest - overall);
    deviation = Math.max(deviation, ofCounting(recent, overall, forecast));
    return Math.max(Robust.margin(deviation), Robust.reach(sizes.length) * deviation);
  }

  /** A small count varies by its square root, unless this series has shown itself steadier. */
  private static double ofCounting(List<Observation> recent, double deviation, double forecast) {
    double sum = 0;
    for (Observation run : recent) {
      sum += run.level;
    }
    return Math.min(1, deviation * Math.exp(sum / recent.size() / 2)) / Math.exp(forecast / 2);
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
