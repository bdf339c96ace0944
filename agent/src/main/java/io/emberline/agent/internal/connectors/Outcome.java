package io.emberline.agent.internal.connectors;

import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** How the execution of a command went. Figures cover the executions nested in it too. */
public interface Outcome {
  boolean hasFailed();

  LogicalPlan command();

  /** The physical node that ran the command, or null if planning failed. */
  @Nullable SparkPlan node();

  /** The rows that a V2 write handed to its writer, once it has committed. */
  OptionalLong rowsCommitted();

  /** The rows that tasks say they wrote, each partition once. */
  OptionalLong rowsWrittenByTasks();

  /** What Spark's file writer reported, one entry a job. Null if it could not be heard. */
  @Nullable List<Volume> fileWrites();

  /** The outputs of the writes nested in this one. */
  List<Dataset> nestedOutputs();
}
