package io.emberline.transports.internal.queue;

import java.util.concurrent.ThreadFactory;

/** Makes the threads that run in a driver: daemons, so that none keeps the JVM alive. */
public final class Daemons {
  private Daemons() {}

  /** Each thread has its maker's class loader, but none of its thread-locals. */
  public static ThreadFactory named(String job) {
    return work -> {
      // Spark hands a new thread the properties of its maker, the execution's id among them.
      Thread thread = new Thread(null, work, "emberline-" + job, 0, false);
      thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
      thread.setDaemon(true);
      return thread;
    };
  }
}
