package io.emberline.agent.internal.spark;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** Reads what Spark's events and executions say about a query. */
public final class Executions {
  private static final Accessor RUN_ID = Accessor.method("IncrementalExecution.runId").ifPresent();
  private static final Accessor JOB_TAGS =
      Accessor.method(SparkListenerSQLExecutionStart.class, "jobTags");

  private Executions() {}

  /**
   * Whether planning worked. If not, asking for a plan would try it again on the caller's thread.
   */
  public static boolean isPlanned(SparkListenerSQLExecutionStart start) {
    return !start.sparkPlanInfo().nodeName().isEmpty();
  }

  /** Returns the run id of the streaming query that this execution is a batch of, if it is one. */
  public static @Nullable UUID streamRunId(@Nullable QueryExecution execution) {
    return execution == null || execution.getClass() == QueryExecution.class
        ? null
        : RUN_ID.optional(execution, UUID.class).orElse(null);
  }

  /**
   * Returns the root that Spark names, which a thread may have inherited from an earlier action.
   */
  public static long namedRoot(SparkListenerSQLExecutionStart start) {
    Object root = Scala.orNull(start.rootExecutionId());
    return root == null ? start.executionId() : (Long) root;
  }

  public static List<String> jobTags(SparkListenerSQLExecutionStart start) {
    return JOB_TAGS.list(start, String.class);
  }

  /** Whether a reader's own call runs the work, as it does to list files or infer a schema. */
  public static boolean isSchemaInference(String calledMethod) {
    return calledMethod.contains(".DataFrameReader.")
        || calledMethod.contains(".DataStreamReader.");
  }

  /** Returns the first line of a call site: the method of Spark that the user's code called. */
  public static String calledMethod(@Nullable String callSite) {
    int end = callSite == null ? -1 : callSite.indexOf('(');
    return callSite == null || end < 0 ? "" : callSite.substring(0, end);
  }
}
