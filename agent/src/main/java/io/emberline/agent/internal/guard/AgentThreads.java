package io.emberline.agent.internal.guard;

import io.emberline.transports.internal.queue.Daemons;
import java.util.concurrent.ThreadFactory;

/** Makes the agent's threads: daemons, so that none keeps the JVM alive. */
public final class AgentThreads {
  private AgentThreads() {}

  public static ThreadFactory named(String job) {
    return Daemons.named(job);
  }
}
