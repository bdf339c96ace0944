package io.emberline.cli.internal.baseline;

import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Median;
import org.apache.commons.statistics.descriptive.Quantile;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/** Estimates that a few wild values do not move. They may reorder the array that they are given. */
public final class Robust {
  private static final Median MEDIAN = Median.withDefaults();
  private static final Quantile QUANTILE =
      Quantile.withDefaults().with(Quantile.EstimationMethod.HF7);

  /** The share of errors by which their spread is measured. The rest may be faults. */
  private static final double SOUND_SHARE = 0.8;

  private static final double NORMAL_AT_SOUND_SHARE = normalWithin(SOUND_SHARE);
  private static final double NORMAL_AT_HALF = normalWithin(0.5);
  private static final int FEW = 12;

  /** The chance that normal noise passes one edge of a band. */
  private static final double CHANCE = 2e-4;

  private static final double TINY_CHANGE = Math.log(1.05);
  private static final double SMALL_CHANGE = Math.log(1.3);
  private static final double MANY_DEVIATIONS = 12;

  private static final double[] REACH =
      IntStream.rangeClosed(0, 120)
          .mapToDouble(n -> TDistribution.of(n + 3).inverseSurvivalProbability(CHANCE))
          .toArray();

  private Robust() {}

  public static double median(double[] values) {
    return MEDIAN.evaluate(values);
  }

  static double median(double[] values, int count) {
    return MEDIAN.evaluateRange(values, 0, count);
  }

  static double quantile(double[] values, double share) {
    return QUANTILE.evaluate(values, share);
  }

  /** The standard deviation that these absolute errors would have without their outliers. */
  static double deviation(double[] sizes) {
    if (sizes.length == 0) {
      return 0;
    }
    return sizes.length < FEW
        ? median(sizes) / NORMAL_AT_HALF
        : quantile(sizes, SOUND_SHARE) / NORMAL_AT_SOUND_SHARE;
  }

  /** How many deviations noise may reach, if the deviation is known from so many errors. */
  static double reach(int errors) {
    return REACH[Math.min(errors, REACH.length - 1)];
  }

  /**
   * The least change, as a logarithm, that is worth an alert however unlikely it is: never a tiny
   * one, and a small one only if it is many times the noise.
   */
  public static double margin(double deviation) {
    return Math.max(TINY_CHANGE, Math.min(SMALL_CHANGE, MANY_DEVIATIONS * deviation));
  }

  private static double normalWithin(double share) {
    return NormalDistribution.of(0, 1).inverseCumulativeProbability((1 + share) / 2);
  }
}
