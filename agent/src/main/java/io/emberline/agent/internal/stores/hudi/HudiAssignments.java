package io.emberline.agent.internal.stores.hudi;

import io.emberline.agent.spi.RowAssignments;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;

/** Reads what a MERGE, UPDATE or DELETE does to the columns, from Spark's node that Hudi keeps. */
final class HudiAssignments {
  private static final Accessor CONDITION = Accessor.method("UpdateTable|MergeAction.condition");
  private static final Accessor ASSIGNMENTS =
      Accessor.method("UpdateTable|UpdateAction|InsertAction.assignments").ifPresent();
  private static final List<Accessor> ACTIONS =
      List.of(
          Accessor.method("MergeIntoTable.matchedActions"),
          Accessor.method("MergeIntoTable.notMatchedActions"));

  private final List<Expression> filters = new ArrayList<>();
  private final List<Map.Entry<String, Expression>> values = new ArrayList<>();

  private HudiAssignments() {}

  static RowAssignments of(LogicalPlan statement) {
    return new HudiAssignments().read(statement);
  }

  private RowAssignments read(LogicalPlan statement) {
    if (statement instanceof MergeIntoTable) {
      MergeIntoTable merge = (MergeIntoTable) statement;
      ACTIONS.forEach(group -> group.list(merge, Object.class).forEach(this::add));
      return RowAssignments.of(merge.targetTable(), filters, values)
          .merging(merge.sourceTable(), List.of(merge.mergeCondition()));
    }
    LogicalPlan target = Plans.children(statement).get(0);
    if (statement instanceof UpdateTable) {
      add(statement);
    } else if (statement instanceof DeleteFromTable) {
      filters.add(((DeleteFromTable) statement).condition());
    } else {
      for (target = statement;
          Plans.children(target).size() == 1;
          target = Plans.children(target).get(0)) {
        if (target instanceof Filter) {
          filters.add(((Filter) target).condition());
        }
      }
    }
    return RowAssignments.of(target, filters, values);
  }

  private void add(Object clause) {
    CONDITION.optional(clause, Expression.class).ifPresent(filters::add);
    for (Assignment assignment : ASSIGNMENTS.list(clause, Assignment.class)) {
      Expression column = assignment.key();
      while (!(column instanceof NamedExpression)) { // a field of a struct
        column = Plans.children(column).get(0);
      }
      values.add(Map.entry(((NamedExpression) column).name(), assignment.value()));
    }
  }
}
