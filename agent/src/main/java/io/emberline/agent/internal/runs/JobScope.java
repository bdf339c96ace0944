package io.emberline.agent.internal.runs;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Facet;
import io.emberline.facets.internal.RunRef;
import io.emberline.facets.internal.StandardFacets;
import org.jspecify.annotations.Nullable;

/** Whose runs these are: what their jobs' names start with, and the parent that they name. */
@AutoValue
abstract class JobScope {
  abstract String namespace();

  abstract String appName();

  abstract @Nullable Facet parentFacet();

  /** The top of the tree of runs, which keys Kafka's messages. */
  abstract RunRef root();

  static JobScope of(String namespace, String appName, @Nullable RunRef parent, RunRef root) {
    return new AutoValue_JobScope(
        namespace, appName, parent == null ? null : StandardFacets.parent(parent, root), root);
  }
}
