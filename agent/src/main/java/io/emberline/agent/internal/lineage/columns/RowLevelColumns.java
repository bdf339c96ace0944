package io.emberline.agent.internal.lineage.columns;

import io.emberline.agent.spi.RowAssignments;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.ColumnSource.Kind;
import io.emberline.facets.DatasetName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Finds what MERGE, UPDATE and DELETE leave in each column of their target. */
final class RowLevelColumns {
  private static final Accessor CONDITION = Accessor.method("MergeRows$Instruction.condition");
  private static final Accessor OUTPUTS = Accessor.method("MergeRows$Instruction.outputs");
  private static final List<Accessor> INSTRUCTIONS =
      List.of(
          Accessor.method("MergeRows.matchedInstructions"),
          Accessor.method("MergeRows.notMatchedInstructions"),
          Accessor.method("MergeRows.notMatchedBySourceInstructions"));

  private final PlanWalk walk;
  private final RowAssignments change;
  private final Columns before;
  private final List<String> names;
  private final List<Flow> values;
  private final Map<String, Flow> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  RowLevelColumns(PlanWalk walk, RowAssignments change, DatasetName target) {
    this.walk = walk;
    this.change = change;
    before = walk.stored(Plans.output(change.target()), List.of(target));
    names = new ArrayList<>();
    values = new ArrayList<>();
    for (int i = 0; i < before.size(); i++) {
      if (!before.values.get(i).datasets.isEmpty()) {
        // Whatever the statement, the rows that it does not touch keep their values.
        column(before.labels.get(i).name()).from(before.values.get(i));
      }
    }
  }

  List<String> names() {
    return names;
  }

  List<Flow> values() {
    return values;
  }

  void trace(@Nullable LogicalPlan rewrite) {
    if (rewrite != null) {
      rewritten(rewrite);
      if (merges(rewrite)) {
        return; // its conditions are all in the query
      }
    }
    LogicalPlan source = change.source();
    Scope scope =
        new Scope(walk, source == null ? before : before.followedBy(walk.columns(source)));
    scope.steer(Kind.JOIN, change.joinConditions());
    scope.steer(Kind.FILTER, change.filters());
    for (Map.Entry<String, Expression> value : change.values()) {
      column(value.getKey()).from(scope.value(value.getValue()));
    }
  }

  /** Returns the rows that a MergeRows node may give, and notes the conditions that choose one. */
  static List<Object> mergedRows(LogicalPlan node, Scope scope) {
    List<Object> rows = new ArrayList<>();
    for (Accessor group : INSTRUCTIONS) {
      for (Object instruction : group.list(node, Object.class)) {
        scope.steer(Kind.FILTER, List.of(CONDITION.get(instruction, Expression.class)));
        rows.addAll(OUTPUTS.list(instruction, Object.class));
      }
    }
    return rows;
  }

  /** Spark's rewrite gives the table's columns under their names, among others of its own. */
  private void rewritten(LogicalPlan query) {
    Columns written = walk.columns(query);
    for (int i = 0; i < written.size(); i++) {
      Flow column = byName.get(written.labels.get(i).name());
      if (column != null) {
        column.from(written.values.get(i));
      }
    }
  }

  private static boolean merges(LogicalPlan query) {
    LogicalPlan node = query;
    while (Scala.className(node).equals("Project")) {
      node = Plans.children(node).get(0);
    }
    return Scala.className(node).equals("MergeRows");
  }

  /** Returns a column of the target, which a merge with schema evolution may add. */
  private Flow column(String name) {
    Flow column = byName.get(name);
    if (column == null) {
      column = walk.graph.step(Kind.IDENTITY);
      byName.put(name, column);
      names.add(name);
      values.add(column);
    }
    return column;
  }
}
