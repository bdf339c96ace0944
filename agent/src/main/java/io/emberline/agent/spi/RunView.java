package io.emberline.agent.spi;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Dataset;
import java.util.List;
import java.util.UUID;

/** A run, as the event that is about to be sent has it. */
@AutoValue
public abstract class RunView {
  RunView() {}

  /** START, RUNNING, COMPLETE, FAIL or ABORT. */
  public abstract String eventType();

  public abstract UUID runId();

  public abstract String jobName();

  public abstract List<Dataset> inputs();

  public abstract List<Dataset> outputs();

  public static RunView of(
      String eventType, UUID runId, String jobName, List<Dataset> inputs, List<Dataset> outputs) {
    return new AutoValue_RunView(eventType, runId, jobName, inputs, outputs);
  }
}
