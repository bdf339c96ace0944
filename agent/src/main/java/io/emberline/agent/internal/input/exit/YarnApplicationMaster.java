package io.emberline.agent.internal.input.exit;

import io.emberline.agent.internal.runs.Ending;
import io.emberline.agent.spi.spark.Accessor;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * In YARN's cluster mode, the object that runs the program. It catches what the program throws, and
 * has recorded its verdict by the time that the JVM exits.
 */
final class YarnApplicationMaster {
  private static final String COMPANION = "org.apache.spark.deploy.yarn.ApplicationMaster$";
  private static final String THROWN = "User class threw exception: ";

  /** What the resource manager answers an attempt that it has killed. */
  private static final String KILLED = "doesn't exist in ApplicationMasterService cache";

  /** The exit code when the JVM is going down for a reason that the master does not know. */
  private static final int EXITED_EARLY = 16;

  private static final Accessor MASTER = Accessor.field("ApplicationMaster$.master");
  private static final Accessor FINISHED = Accessor.field("ApplicationMaster.finished");
  private static final Accessor STATUS = Accessor.field("ApplicationMaster.finalStatus");
  private static final Accessor MESSAGE = Accessor.field("ApplicationMaster.finalMsg");
  private static final Accessor EXIT_CODE = Accessor.field("ApplicationMaster.exitCode");

  private final Object master;

  private YarnApplicationMaster(Object master) {
    this.master = master;
  }

  /** Returns null unless the driver runs inside an application master. */
  static @Nullable YarnApplicationMaster find(SparkConf conf) {
    if (!conf.get("spark.master", "").equals("yarn")
        || !conf.get("spark.submit.deployMode", "").equals("cluster")) {
      return null;
    }
    try {
      Object master = MASTER.find(Accessor.type(COMPANION, conf).getField("MODULE$").get(null));
      return master == null ? null : new YarnApplicationMaster(master);
    } catch (ReflectiveOperationException | IllegalStateException e) {
      LoggerFactory.getLogger(YarnApplicationMaster.class)
          .warn(
              "Cannot see how the program ends under this Spark's application master: {}",
              e.toString());
      return null;
    }
  }

  boolean hasVerdict() {
    return FINISHED.get(master, Boolean.class);
  }

  /** Returns null if the program has succeeded, or has not ended. */
  @Nullable Ending death() {
    int code = EXIT_CODE.get(master, Integer.class);
    if (!hasVerdict() || !STATUS.get(master).toString().equals("FAILED") || code == EXITED_EARLY) {
      return null;
    }
    String message = MESSAGE.optional(master, String.class).orElse("Exit code " + code);
    if (message.contains(KILLED)) {
      return Ending.KILLED_BY_YARN;
    }
    if (!message.startsWith(THROWN)) {
      return Ending.failed(message, null);
    }
    String trace = message.substring(THROWN.length());
    return Ending.failed(trace.split("\\R\tat ", 2)[0], trace);
  }
}
