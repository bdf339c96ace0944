package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.guard.privacy.Secrets;
import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.input.capture.StreamStarted;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Says what runs read and write: from Spark's live plans, or from those in an event log. */
public interface LineageSource {
  /** The application's secrets, which grow as its plans and settings are seen. */
  Secrets secrets();

  /** For a root SQL execution and all that is nested in it. */
  RunLineage ofExecution(long rootId, RunScope scope);

  /** For a job outside any execution. Returns null if the job is of no interest. */
  @Nullable RunLineage ofJob(JobStarted job, RunScope scope);

  /** Returns what a streaming query's plan names, or null if only its batches will tell. */
  @Nullable Footprint streamStarted(StreamStarted stream, RunScope scope);

  void streamEnded(UUID runId);
}
