package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.RunLineage;
import io.emberline.facets.Dataset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The jobs of one logged run. Only their RDDs say what lies behind a scan of one. */
public interface LoggedJobs {
  /** Returns the lineage of a job outside any execution, or null if it is of no interest. */
  @Nullable RunLineage alone(JobStarted job);

  void started(JobStarted job);

  void addSources(int rddId, UseTally reads);

  /** Notes the inputs of the frame that the latest job has checkpointed. */
  void checkpointed(List<Dataset> inputs);

  /** Makes a run of an action without datasets, for its stages, unless it was small and local. */
  Footprint keptForStages(Footprint footprint);
}
