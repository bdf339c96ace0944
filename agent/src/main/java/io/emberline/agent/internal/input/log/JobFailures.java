package io.emberline.agent.internal.input.log;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.spi.spark.Scala;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.spark.scheduler.JobFailed;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.StageInfo;
import org.jspecify.annotations.Nullable;

/** Tells an execution's failure from its jobs, for logs from before Spark 3.4 that do not say. */
final class JobFailures {
  private final Map<Integer, Job> jobs = new LinkedHashMap<>();
  private final Map<Long, String> byExecution = new HashMap<>();

  private static final class Job {
    final long executionId;
    final Set<Integer> stageIds = new HashSet<>();
    @Nullable String stageFailure;

    Job(long executionId) {
      this.executionId = executionId;
    }
  }

  void jobStarted(SparkListenerJobStart start, long executionId) {
    Job job = new Job(executionId);
    StageInfos.of(start).forEach(stage -> job.stageIds.add(stage.stageId()));
    jobs.put(start.jobId(), job);
  }

  /** A failed job's end may follow that of its execution, but its stage's end comes before. */
  void stageCompleted(StageInfo stage) {
    for (Job job : jobs.values()) {
      if (job.stageIds.contains(stage.stageId())) {
        job.stageFailure = Scala.orNull(stage.failureReason());
      }
    }
  }

  void jobEnded(SparkListenerJobEnd end) {
    Job job = jobs.remove(end.jobId());
    if (job != null && end.jobResult() instanceof JobFailed) {
      byExecution.putIfAbsent(
          job.executionId, String.valueOf(((JobFailed) end.jobResult()).exception().getMessage()));
    }
  }

  /** Returns the first failure among an execution's jobs, and forgets them. */
  @Nullable String take(long executionId) {
    String failure = byExecution.remove(executionId);
    for (Job job : jobs.values()) {
      failure = failure == null && job.executionId == executionId ? job.stageFailure : failure;
    }
    jobs.values().removeIf(job -> job.executionId == executionId);
    return failure;
  }
}
