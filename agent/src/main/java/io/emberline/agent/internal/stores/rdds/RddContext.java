package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.internal.stages.tasks.TaskTotals;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.ReadSource;
import io.emberline.facets.Dataset;
import org.apache.spark.rdd.RDD;

/** What following a graph of RDDs needs, beyond what a connector gets. */
public interface RddContext extends ConnectorContext {
  RddOrigins origins();

  TaskTotals totals();

  /** Describes an RDD that has no parents, once however often it is asked. */
  ReadSource sourceOf(RDD<?> leaf);

  /** Adds the columns and symlinks that some plan has shown for a dataset. */
  Dataset described(Dataset dataset);

  /** Whether some connector takes an RDD for its own state. */
  boolean isInternal(RDD<?> rdd);

  /** Whether a dataset was met that has no name, or none yet. */
  boolean hasUnnamed();
}
