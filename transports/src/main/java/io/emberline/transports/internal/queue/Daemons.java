package io.emberline.transports.internal.queue;

/** Makes the threads of this module. */
public final class Daemons {
  private Daemons() {}

  /**
   * Returns an unstarted daemon that has its maker's class loader but none of its thread-locals.
   */
  public static Thread create(String role, Runnable work) {
    Thread thread = new Thread(null, work, "emberline-" + role, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
    return thread;
  }
}
