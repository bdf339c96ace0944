package io.emberline.agent.internal.lineage.columns;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.spi.RowAssignments;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.Loss;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Finds the column lineage of analyzed plans, which hold what the user wrote and nothing that the
 * optimizer inferred. It serves one run on one thread, and reports a failure instead of throwing.
 */
public final class ColumnTracer {
  private final Leaves leaves;
  private final ColumnOptions options;
  private final Problems problems;
  private final Map<Long, LogicalPlan> commonTables = new HashMap<>();

  public ColumnTracer(Leaves leaves, ColumnOptions options, Problems problems) {
    this.leaves = leaves;
    this.options = options;
    this.problems = problems;
  }

  /** Makes known the definitions of a {@code WithCTE} that stands above the commands to trace. */
  public void declare(LogicalPlan with) {
    PlanWalk.declare(with, commonTables);
  }

  /**
   * Returns the lineage of a query's columns, or null after noting why there is none.
   *
   * @param namesByPosition what the target calls the columns; null for the query's own names
   */
  public @Nullable ColumnLineage trace(LogicalPlan query, @Nullable List<String> namesByPosition) {
    try {
      PlanWalk walk = new PlanWalk(leaves, commonTables, options.descriptions);
      Columns columns = walk.columns(query);
      return finish(
          walk, namesByPosition != null ? namesByPosition : columns.names(), columns.values);
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      report(e);
      return null;
    }
  }

  /**
   * Returns the lineage of the table that a MERGE, UPDATE or DELETE changes, or null likewise.
   *
   * @param rewrite the query that gives the changed rows, if Spark has made one of the statement
   */
  public @Nullable ColumnLineage traceRowLevel(
      RowAssignments change, @Nullable LogicalPlan rewrite, DatasetName target) {
    try {
      PlanWalk walk = new PlanWalk(leaves, commonTables, options.descriptions);
      RowLevelColumns changes = new RowLevelColumns(walk, change, target);
      changes.trace(rewrite);
      return finish(walk, changes.names(), changes.values());
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      report(e);
      return null;
    }
  }

  private ColumnLineage finish(PlanWalk walk, List<String> names, List<Flow> values) {
    if (names.size() != values.size()) {
      throw new Untraceable(
          "the query has " + values.size() + " columns and its target " + names.size());
    }
    if (names.size() > options.maxColumns) {
      throw new Untraceable(
          names.size()
              + " columns are more than columnLineage.schemaSizeLimit, which is "
              + options.maxColumns);
    }
    walk.finish();
    return walk.graph.lineage(names, values, options);
  }

  private void report(Throwable failure) {
    if (failure instanceof Untraceable) {
      problems.add(Loss.NO_COLUMN_LINEAGE.of(failure.getMessage()));
    } else {
      problems.add("trace column lineage", failure);
    }
  }
}
