package io.emberline.agent.internal.lineage.columns;

import io.emberline.facets.ColumnLineage;
import io.emberline.facets.DatasetName;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Tells the tracer what lies behind the leaves of a plan. */
public interface Leaves {
  /** Returns the datasets whose columns the leaf gives by name; none for generated rows. */
  List<DatasetName> datasets(LogicalPlan leaf);

  /** Returns the lineage of the leaf's columns by position, if it stands for an earlier query. */
  @Nullable ColumnLineage lineage(LogicalPlan leaf);
}
