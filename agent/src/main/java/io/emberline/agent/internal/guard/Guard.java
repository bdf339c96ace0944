package io.emberline.agent.internal.guard;

import io.emberline.settings.internal.Redactor;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/** The border with Spark: an Error that leaves a listener stops the user's SparkContext. */
public final class Guard {
  private static final int MAX_KINDS = 100;

  private final Set<String> reported = ConcurrentHashMap.newKeySet();
  private volatile UnaryOperator<String> mask = Redactor.PATTERNS::mask;

  /** Has its warnings masked by what knows the application's secrets, once there is one. */
  public void maskWith(UnaryOperator<String> secrets) {
    mask = secrets;
  }

  public void run(String step, Runnable work) {
    try {
      work.run();
    } catch (Throwable e) {
      report(step, e);
    }
  }

  /** Warns of the first failure of each kind. */
  public void report(String step, Throwable failure) {
    try {
      if (reported.size() < MAX_KINDS && reported.add(step + failure.getClass().getName())) {
        StackTraceElement[] stack = failure.getStackTrace();
        LoggerFactory.getLogger(Guard.class)
            .warn(
                "Emberline could not {}; the job is not affected: {}{}",
                step,
                mask.apply(failure.toString()),
                stack.length == 0 ? "" : " at " + stack[0]);
      }
    } catch (Throwable ignored) {
      // Out of memory or of stack: staying silent is all that is left.
    }
  }
}
