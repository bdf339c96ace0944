package io.emberline.it.bench;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.scheduler.SparkListener;

/**
 * Named before and after an agent, it times that agent's making on the thread that starts Spark.
 */
public final class Stopwatch extends SparkListener {
  private static final List<Long> TIMES = new ArrayList<>();

  public Stopwatch() {
    TIMES.add(System.nanoTime());
  }

  static long nanos() {
    return TIMES.get(1) - TIMES.get(0);
  }
}
