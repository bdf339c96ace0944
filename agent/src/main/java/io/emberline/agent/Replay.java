package io.emberline.agent;

import io.emberline.agent.internal.input.log.ReplayCommand;
import java.util.List;
import org.apache.spark.SparkConf;

/**
 * Makes the events that {@link LineageListener} would have sent, from Spark's own event logs.
 *
 * <pre>
 * spark-submit --class io.emberline.agent.Replay emberline-spark.jar [--since WHEN] PATH...
 * </pre>
 */
public final class Replay {
  private Replay() {}

  public static void main(String[] args) {
    ReplayCommand.quietenSpark();
    int status = ReplayCommand.run(List.of(args), new SparkConf(), System.err);
    if (status != 0) { // YARN takes any call of exit for a failure
      System.exit(status);
    }
  }
}
