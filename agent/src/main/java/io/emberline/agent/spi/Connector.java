package io.emberline.agent.spi;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Teaches Emberline one kind of source or sink: its datasets, its own commands, and its figures.
 *
 * <p>Name the class in {@code META-INF/services/io.emberline.agent.spi.Connector}. Each
 * SparkContext gets an instance of its own. Connectors are asked in turn, the user's before the
 * built-in ones, and return null for what is of another kind.
 *
 * <p>Except where a method says otherwise, it runs on the listener's thread and must answer from
 * memory. A call to storage or to a catalog belongs in a {@link Lookup}. What a method throws is
 * named in the run's {@code extractionError}, and never reaches the job.
 */
public interface Connector {
  /** Runs once, on the thread that creates the SparkContext. */
  default void start(ConnectorHost host) {}

  /** Runs when the SparkContext stops, so that the connector can undo what it set up. */
  default void stop() {}

  /** Describes a place that a query reads. */
  default @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    return null;
  }

  /**
   * Describes a place that one of Spark's own commands changes. Emberline adds the query, the
   * lifecycle change and, unless the connector gives one, the end of the job's name.
   */
  default @Nullable WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    return null;
  }

  /** Describes a command that the connector has added to Spark, or that it treats differently. */
  default @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    return null;
  }

  /**
   * Describes a scan, a write or a command in an event log. A replay makes an instance for each
   * log, and calls only this method and {@link #ownsFrame}.
   */
  default @Nullable LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    return null;
  }

  /**
   * Whether a frame of a logged stack is the store's own code, so that the work is not the user's.
   */
  default boolean ownsFrame(String frame) {
    return false;
  }

  /**
   * Whether an execution is the connector's own housekeeping, which makes no run and no dataset.
   *
   * @param callSite the stack that started it, one frame a line
   */
  default boolean isInternal(LogicalPlan plan, String callSite) {
    return false;
  }

  /** Whether a job's last RDD, or the RDD behind a frame, holds the connector's own state. */
  default boolean isInternal(RDD<?> rdd, String callSite) {
    return false;
  }

  /** Returns what must see each statement on the thread that runs it, if anything must. */
  default @Nullable StatementWatcher<?> watcher() {
    return null;
  }
}
