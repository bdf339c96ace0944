package io.emberline.facets.internal;

import com.google.auto.value.AutoValue;
import java.util.Map;
import java.util.UUID;

/** Names a run and its job. */
@AutoValue
public abstract class RunRef {
  public abstract UUID runId();

  public abstract String namespace();

  public abstract String jobName();

  /** Facets that an orchestrator attached to its own run, passed on as they came. */
  public abstract Map<String, Object> runFacets();

  public abstract Map<String, Object> jobFacets();

  public static RunRef of(UUID runId, String namespace, String jobName) {
    return of(runId, namespace, jobName, Map.of(), Map.of());
  }

  public static RunRef of(
      UUID runId,
      String namespace,
      String jobName,
      Map<String, Object> runFacets,
      Map<String, Object> jobFacets) {
    return new AutoValue_RunRef(runId, namespace, jobName, runFacets, jobFacets);
  }
}
