package io.emberline.it.bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;

/**
 * What an agent spends on Spark's threads and on threads that have ended, from Flight Recorder's
 * samples that hold one of its frames. The recording stays, as a profile.
 */
final class OtherThreads {
  private static final Pattern AGENT_CLASS =
      Pattern.compile("io\\.emberline\\.(?!it\\.).*|io\\.openlineage\\..*");

  double cpuMillis;
  double usersThreadMillis;
  long allocatedBytes;

  private final Recording recording = new Recording();
  private final long usersCpuAtStart;

  /** Starts recording. The calling thread is taken for the user's. */
  OtherThreads() {
    recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
    recording.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
    recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
    recording.start();
    usersCpuAtStart = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  /** Adds up the samples, but for those of the threads whose own counters are read. */
  void stop(String name, Set<Long> countedThreads) throws IOException {
    long usersCpu = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - usersCpuAtStart;
    Path file = Paths.get(name + ".jfr");
    recording.stop();
    recording.dump(file);
    recording.close();

    int usersSamples = 0;
    try (RecordingFile events = new RecordingFile(file)) {
      while (events.hasMoreEvents()) {
        RecordedEvent event = events.readEvent();
        boolean isCpu = event.hasField("sampledThread");
        RecordedThread thread = isCpu ? event.getThread("sampledThread") : event.getThread();
        if (thread == null || countedThreads.contains(thread.getJavaThreadId())) {
          continue;
        }
        boolean isUsers = isCpu && thread.getJavaThreadId() == Thread.currentThread().getId();
        usersSamples += isUsers ? 1 : 0;
        if (isAgents(event)) {
          add(event, isCpu, isUsers);
        }
      }
    }
    // The sampler misses periods, so a sample is worth what it was worth on the user's thread.
    double millisPerSample = usersCpu / 1e6 / Math.max(1, usersSamples);
    cpuMillis *= millisPerSample;
    usersThreadMillis *= millisPerSample;
  }

  private void add(RecordedEvent event, boolean isCpu, boolean isUsers) {
    if (isCpu) {
      cpuMillis++;
      usersThreadMillis += isUsers ? 1 : 0;
    } else {
      allocatedBytes += event.getLong(event.hasField("tlabSize") ? "tlabSize" : "allocationSize");
    }
  }

  private static boolean isAgents(RecordedEvent event) {
    return event.getStackTrace() != null
        && event.getStackTrace().getFrames().stream()
            .anyMatch(
                frame -> AGENT_CLASS.matcher(frame.getMethod().getType().getName()).matches());
  }
}
