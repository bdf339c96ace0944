package io.emberline.it.harness;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.stream.Stream;

/** Sees from outside whether the agent is waiting for a catalog or for storage. */
final class LookupThreads {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private LookupThreads() {}

  static boolean areBusy() {
    return all().anyMatch(thread -> !String.valueOf(thread.getLockName()).contains("SynchronousQ"));
  }

  /** Changes whenever a look-up has run. */
  static long cpuNanos() {
    return all().mapToLong(thread -> THREADS.getThreadCpuTime(thread.getThreadId())).sum();
  }

  private static Stream<ThreadInfo> all() {
    return Arrays.stream(THREADS.getThreadInfo(THREADS.getAllThreadIds()))
        .filter(thread -> thread != null && thread.getThreadName().startsWith("emberline-io"));
  }
}
