package io.emberline.agent.internal.input.log;

import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.input.capture.RunKey;
import io.emberline.agent.internal.input.capture.Snapshot;
import io.emberline.agent.internal.input.capture.StreamStarted;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;

/**
 * The runs that a log shows to be at work. Any other run without an end may merely have lost that
 * line, so it cannot be called aborted.
 */
final class WorkInProgress {
  /** By the job or the streaming query that is running for it. */
  private final Map<RunKey, RunKey> runs = new HashMap<>();

  void see(SparkListenerEvent event, LoggedNesting nesting) {
    if (event instanceof JobStarted) {
      JobStarted job = (JobStarted) event;
      RunKey key = RunKey.job(job.event().jobId());
      long execution = job.executionId();
      runs.put(
          key,
          execution == Snapshot.NO_EXECUTION ? key : RunKey.execution(nesting.rootOf(execution)));
    } else if (event instanceof SparkListenerJobEnd) {
      runs.remove(RunKey.job(((SparkListenerJobEnd) event).jobId()));
    } else if (event instanceof StreamStarted) {
      RunKey key = RunKey.stream(((StreamStarted) event).event().runId());
      runs.put(key, key);
    }
  }

  /** Anything may have ended in a gap of the log. */
  void gap() {
    runs.clear();
  }

  boolean includes(RunKey run) {
    return runs.containsValue(run);
  }
}
