package io.emberline.it.cluster;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;

/**
 * The submitted program. Each argument is a SQL statement or one of the constants here, URL-encoded
 * since YARN passes it through a shell.
 */
public final class Steps {
  static final String FAILURE = "the program's own check failed";

  static final String THROW = "throw";
  static final String STOP = "stop";
  static final String THROW_IN_FIRST_ATTEMPT = "throw in the first attempt";
  static final String IDLE = "idle until no executor is left";

  private Steps() {}

  public static void main(String[] steps) throws InterruptedException {
    SparkSession spark = SparkSession.builder().getOrCreate();
    for (String encoded : steps) {
      String step = URLDecoder.decode(encoded, StandardCharsets.UTF_8);
      switch (step) {
        case THROW:
          throw new IllegalStateException(FAILURE);
        case STOP:
          spark.stop();
          break;
        case THROW_IN_FIRST_ATTEMPT:
          if (spark.sparkContext().applicationAttemptId().get().equals("1")) {
            throw new IllegalStateException(FAILURE);
          }
          break;
        case IDLE:
          while (spark.sparkContext().statusTracker().getExecutorInfos().length > 1) {
            Thread.sleep(200);
          }
          break;
        default:
          spark.sql(step);
      }
    }
  }

  /** A SQL condition that holds the first attempt at partition 0 until that attempt is killed. */
  static String stall(String column) {
    return "java_method('"
        + Steps.class.getName()
        + "', 'holdFirstAttempt', "
        + column
        + ") = 'true'";
  }

  public static boolean holdFirstAttempt(long ignored) throws InterruptedException {
    TaskContext task = TaskContext.get();
    while (task.partitionId() == 0 && task.attemptNumber() == 0 && !task.isInterrupted()) {
      Thread.sleep(100);
    }
    return true;
  }
}
