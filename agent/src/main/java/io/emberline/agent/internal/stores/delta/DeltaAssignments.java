package io.emberline.agent.internal.stores.delta;

import io.emberline.agent.spi.RowAssignments;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Reads what Delta's MERGE, UPDATE and DELETE do to their target's columns. */
final class DeltaAssignments {
  private static final Accessor SOURCE = Accessor.method("MergeIntoCommand.source");
  private static final Accessor CONDITION =
      Accessor.method(
          "MergeIntoCommand|UpdateCommand|DeleteCommand|DeltaMergeIntoClause.condition");
  private static final Accessor UPDATES =
      Accessor.method("UpdateCommand.updateExpressions").ifPresent();
  private static final Accessor ACTIONS = Accessor.method("DeltaMergeIntoClause.actions");
  private static final Accessor COLUMN_PATH =
      Accessor.method("DeltaMergeAction.targetColNameParts");
  private static final Accessor VALUE = Accessor.method("DeltaMergeAction.expr");
  private static final List<Accessor> CLAUSES =
      List.of(
          Accessor.method("MergeIntoCommand.matchedClauses"),
          Accessor.method("MergeIntoCommand.notMatchedClauses"),
          Accessor.method("MergeIntoCommand.notMatchedBySourceClauses"));

  private DeltaAssignments() {}

  static RowAssignments of(LogicalPlan command, LogicalPlan target) {
    List<Map.Entry<String, Expression>> values = new ArrayList<>();
    if (!Scala.className(command).equals("MergeIntoCommand")) {
      List<Attribute> columns = Plans.output(target);
      List<Expression> updates = UPDATES.list(command, Expression.class);
      for (int i = 0; i < Math.min(updates.size(), columns.size()); i++) {
        values.add(Map.entry(columns.get(i).name(), updates.get(i)));
      }
      return RowAssignments.of(target, conditionOf(command), values);
    }
    List<Expression> filters = new ArrayList<>();
    for (Accessor group : CLAUSES) {
      for (Object clause : group.list(command, Object.class)) {
        filters.addAll(conditionOf(clause));
        for (Object action : ACTIONS.list(clause, Object.class)) {
          values.add(
              Map.entry(
                  COLUMN_PATH.list(action, String.class).get(0),
                  VALUE.get(action, Expression.class)));
        }
      }
    }
    return RowAssignments.of(target, filters, values)
        .merging(SOURCE.get(command, LogicalPlan.class), conditionOf(command));
  }

  private static List<Expression> conditionOf(Object holder) {
    return CONDITION.optional(holder, Expression.class).map(List::of).orElse(List.of());
  }
}
