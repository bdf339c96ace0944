package io.emberline.agent.internal.connectors;

import io.emberline.facets.Dataset;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Knows one kind of source or sink. Each method returns null for what is of another kind, and
 * answers from the plan alone unless it says otherwise.
 */
public interface Connector {
  /** Describes a leaf of an analysed or optimised plan. */
  default @Nullable Source source(LogicalPlan leaf, Context context) {
    return null;
  }

  /** Describes a command, or the write at the top of a micro-batch. */
  default @Nullable Sink sink(LogicalPlan command, Context context) {
    return null;
  }

  /** Describes a V2 table that is read, by a batch or a stream. */
  default @Nullable Source readTable(V2Table table, Context context) {
    return null;
  }

  /**
   * Describes a V2 table that is changed, or the sink of a stream, which is a V2 table too. The
   * caller adds the query, the lifecycle change and the job's name.
   */
  default @Nullable Sink writeTable(V2Table table, Context context) {
    return null;
  }

  /** Describes an RDD that has no parents. Its rows are counted by the caller. */
  default @Nullable List<Dataset> rdd(RDD<?> leaf, Context context) {
    return null;
  }

  /** Whether an execution is the connector's own housekeeping, which makes no run or dataset. */
  default boolean isInternal(LogicalPlan plan, String callSite) {
    return false;
  }

  /**
   * Notes what will be gone once the execution has run, for {@link Context#note}. It is called for
   * every execution, on the user's thread when the moment is {@link Moment#isLive}: be quick, and
   * make catalog calls only through {@link Deadline}.
   */
  default @Nullable Object before(Moment moment) {
    return null;
  }

  /** Like {@link #before}, for what the next statement may change once this one has ended. */
  default @Nullable Object after(Moment moment) {
    return null;
  }
}
