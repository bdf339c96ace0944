package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.spark.Member;
import io.emberline.facets.internal.RunEvent;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.jspecify.annotations.Nullable;

/** Sees whether the driver is dying of an error, which Spark's last event does not say. */
public final class DriverExit implements Thread.UncaughtExceptionHandler {
  private static final Member EXIT_CODE = Member.method("exitCode");

  private @Nullable Thread main;
  private Thread.@Nullable UncaughtExceptionHandler previous;
  private volatile @Nullable Throwable uncaught;

  /** Listens in on the calling thread if it runs the driver's main method. */
  public void watch() {
    Thread thread = Thread.currentThread();
    if (thread.getName().equals("main")) {
      main = thread;
      previous = thread.getUncaughtExceptionHandler();
      thread.setUncaughtExceptionHandler(this);
    }
  }

  @Override
  public void uncaughtException(Thread thread, Throwable failure) {
    uncaught = failure;
    if (previous != null) {
      previous.uncaughtException(thread, failure);
    }
  }

  /** Stops listening, and returns the driver's failure if one was seen. */
  @Nullable Ending finish(SparkListenerApplicationEnd end, SparkConf conf) {
    if (main != null && equals(main.getUncaughtExceptionHandler())) {
      main.setUncaughtExceptionHandler(previous);
    }
    if (uncaught != null) {
      Ending ending = Ending.of(uncaught);
      return ending.type() == RunEvent.Type.FAIL ? ending : null;
    }
    int code = EXIT_CODE.optional(end, Integer.class).orElse(0);
    if (code != 0) {
      return Ending.failed("The driver stopped with exit code " + code, null);
    }
    return !conf.getBoolean("spark.submit.callSystemExitOnMainExit", false) && submitIsExiting()
        ? Ending.failed("The driver's program exited with an error", null)
        : null;
  }

  /** spark-submit calls exit itself only when a Python or R program has failed. */
  private static boolean submitIsExiting() {
    for (Map.Entry<Thread, StackTraceElement[]> thread : Thread.getAllStackTraces().entrySet()) {
      boolean exits = false;
      for (StackTraceElement frame :
          thread.getKey().getName().equals("main") ? thread.getValue() : new StackTraceElement[0]) {
        String type = frame.getClassName();
        if (exits && !type.startsWith("org.apache.spark.") && !type.startsWith("scala.")) {
          return false; // the user's own call, whose code is unknown
        }
        if (exits && frame.getMethodName().equals("doSubmit")) {
          return true;
        }
        exits |= type.equals("java.lang.System") && frame.getMethodName().equals("exit");
      }
    }
    return false;
  }
}
