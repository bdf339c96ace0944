package io.emberline.it.bench;

import com.sun.management.ThreadMXBean;
import io.emberline.it.harness.SparkApp;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/** The benchmark's driver: runs workloads, and prints what the agent spent on each. */
public final class Measurer {
  private static final Pattern AGENT_THREAD =
      Pattern.compile("(?i).*(listener-group-shared|emberline|openlineage).*");
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Measurer() {}

  /** Takes the scale, then the workloads' names. */
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    print("attach", new long[3], new long[] {Stopwatch.nanos(), 0, 0}, "- - -");
    print("start-up", new long[3], spent(spark), "- - -");
    Workloads workloads = new Workloads(spark, Double.parseDouble(args[0]));
    for (String name : Arrays.copyOfRange(args, 1, args.length)) {
      SparkApp.Work work = workloads.prepare(name);
      long[] before = spent(spark);
      OtherThreads others = new OtherThreads();
      work.run();
      long[] after = spent(spark);
      others.stop(name, ownThreads());
      print(
          name,
          before,
          after,
          String.format(
              Locale.ROOT,
              "%.1f %.1f %.1f",
              others.cpuMillis,
              others.allocatedBytes / 1e6,
              others.usersThreadMillis));
    }
    spark.stop();
  }

  private static void print(String name, long[] before, long[] after, String elsewhere) {
    System.out.printf(
        Locale.ROOT,
        "%s %.1f %.1f %.1f %s%n",
        name,
        (after[0] - before[0]) / 1e6,
        (after[1] - before[1]) / 1e6,
        (after[2] - before[2]) / 1e3,
        elsewhere);
  }

  /** Returns CPU time, allocation and event bytes so far, once the events have stopped coming. */
  private static long[] spent(SparkSession spark) throws Exception {
    spark.sparkContext().listenerBus().waitUntilEmpty(TimeUnit.MINUTES.toMillis(5));
    File events = new File(System.getProperty("spark.openlineage.transport.location"));
    long[] totals = {0, 0, -1};
    while (totals[2] != events.length()) {
      totals[2] = events.length();
      Thread.sleep(300);
    }
    for (long thread : ownThreads()) {
      totals[0] += THREADS.getThreadCpuTime(thread);
      totals[1] += THREADS.getThreadAllocatedBytes(thread);
    }
    return totals;
  }

  /** Leaves out the threads for look-ups, which come and go, and so are sampled. */
  private static Set<Long> ownThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> AGENT_THREAD.matcher(thread.getName()).matches())
        .filter(thread -> !thread.getName().startsWith("emberline-io"))
        .map(Thread::getId)
        .collect(Collectors.toSet());
  }
}
