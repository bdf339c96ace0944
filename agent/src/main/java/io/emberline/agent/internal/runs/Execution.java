package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.bus.Observation;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.plans.Survey;
import io.emberline.facets.Volume;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** One SQL execution of an action: the root, or one nested in it. */
final class Execution {
  final long id;
  final List<Object> notes = new ArrayList<>(0);
  final List<Volume> fileWrites = new ArrayList<>(0);
  long parentId = Observation.NO_EXECUTION;
  @Nullable SparkListenerSQLExecutionStart start;
  @Nullable Described described;
  @Nullable String name;
  boolean isInternal;
  boolean isRerun;

  /** Whether it ran while its parent was planned: a source's own query, behind one of its scans. */
  boolean isBehindScan;

  boolean hasSucceeded;

  /** The execution's plans, once they are known. */
  static final class Described {
    final QueryExecution query;
    final LogicalPlan plan;
    final Context context;
    Survey survey;

    /** Null if planning failed. */
    final @Nullable SparkPlan physical;

    Described(
        QueryExecution query, LogicalPlan plan, @Nullable SparkPlan physical, Context context) {
      this.query = query;
      this.plan = plan;
      this.physical = physical;
      this.context = context;
      survey = Survey.of(plan, context);
    }

    /** A statement without a query learns its table from what the catalog says at its end. */
    void end() {
      context.end();
      List<Sink> sinks = survey.sinks();
      if (sinks.size() == 1 && sinks.get(0).isNamedLater() && sinks.get(0).query() == null) {
        survey = Survey.of(plan, context);
      }
    }
  }

  Execution(long id) {
    this.id = id;
  }

  /** Whether it may only have prepared an RDD, which somebody else runs later or never. */
  boolean isLazy() {
    return "rdd".equals(name) || "toLocalIterator".equals(name) || isCheckpoint();
  }

  boolean isCheckpoint() {
    return "checkpoint".equals(name) || "localCheckpoint".equals(name);
  }

  List<Sink> sinks() {
    return described == null ? List.of() : described.survey.sinks();
  }
}
