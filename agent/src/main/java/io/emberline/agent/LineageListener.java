package io.emberline.agent;

import io.emberline.agent.internal.Agent;
import io.emberline.agent.internal.guard.Guard;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkFirehoseListener;
import org.jspecify.annotations.Nullable;

/**
 * Reports what a Spark application reads and writes as OpenLineage run events. Attach it with
 * {@code spark.extraListeners=io.emberline.agent.LineageListener}.
 *
 * <p>Nothing that it throws reaches Spark, and it does its work on a listener queue of its own.
 */
public final class LineageListener extends SparkFirehoseListener {
  /** Spark calls this constructor while it creates the context. */
  public LineageListener(SparkConf conf) {
    attach(conf);
  }

  /** For {@code SparkContext.addSparkListener}: uses the running context's settings. */
  public LineageListener() {
    attach(null);
  }

  private void attach(@Nullable SparkConf conf) {
    try {
      Agent.attach(conf, this);
    } catch (Throwable e) { // it would fail the creation of the user's context
      new Guard().report("start", e);
    }
  }
}
