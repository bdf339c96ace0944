package io.emberline.agent.internal.guard;

import java.util.concurrent.ThreadFactory;

/** Makes the agent's threads: daemons, so that none keeps the JVM alive. */
public final class AgentThreads {
  private AgentThreads() {}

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
