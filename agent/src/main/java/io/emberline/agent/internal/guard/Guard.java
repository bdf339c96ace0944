package io.emberline.agent.internal.guard;

import io.emberline.settings.internal.Redactor;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** The border with Spark: an Error that leaves a listener stops the user's SparkContext. */
public final class Guard {
  private static final int MAX_KINDS = 100;

  private final Set<String> reported = ConcurrentHashMap.newKeySet();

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
                Redactor.PATTERNS.mask(failure.toString()),
                stack.length == 0 ? "" : " at " + stack[0]);
      }
    } catch (Throwable ignored) {
      // Out of memory or of stack: staying silent is all that is left.
    }
  }
}
