package io.emberline.agent.internal.input.capture;

import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.jspecify.annotations.Nullable;

/** Says which events begin and end something that may be a run. */
final class Boundaries {
  private Boundaries() {}

  static @Nullable RunKey startedBy(SparkListenerEvent event) {
    if (event instanceof ExecutionStarted) {
      return RunKey.execution(((ExecutionStarted) event).place().rootId());
    } else if (event instanceof JobStarted) {
      return RunKey.job(((JobStarted) event).event().jobId());
    }
    return event instanceof StreamStarted
        ? RunKey.stream(((StreamStarted) event).event().runId())
        : null;
  }

  static @Nullable RunKey endedBy(SparkListenerEvent event) {
    if (event instanceof ExecutionEnded) {
      return RunKey.execution(((ExecutionEnded) event).place().id());
    } else if (event instanceof SparkListenerJobEnd) {
      return RunKey.job(((SparkListenerJobEnd) event).jobId());
    } else if (event instanceof EndLost) {
      return ((EndLost) event).key();
    }
    return event instanceof StreamEnded ? RunKey.stream(((StreamEnded) event).runId()) : null;
  }
}
