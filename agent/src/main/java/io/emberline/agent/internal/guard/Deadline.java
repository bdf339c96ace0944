package io.emberline.agent.internal.guard;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs work that may hang, such as a catalog call or a parse, away from Spark's threads. */
public final class Deadline {
  private static final int MAX_ABANDONED = 4;

  private static final Set<Thread> ABANDONED = ConcurrentHashMap.newKeySet();

  private Deadline() {}

  /**
   * Returns the work's result, or throws what it threw.
   *
   * @throws TimeoutException past the limit, and at once while several earlier calls still hang
   */
  public static <T> T within(Duration limit, Callable<T> work) throws Exception {
    ABANDONED.removeIf(thread -> !thread.isAlive());
    if (ABANDONED.size() >= MAX_ABANDONED) {
      throw new TimeoutException("earlier look-ups have not returned");
    }
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task, "emberline-lookup");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception ? (Exception) e.getCause() : e;
    } catch (TimeoutException e) {
      task.cancel(true);
      ABANDONED.add(thread);
      throw new TimeoutException("no answer within " + limit.toMillis() + " ms");
    }
  }
}
