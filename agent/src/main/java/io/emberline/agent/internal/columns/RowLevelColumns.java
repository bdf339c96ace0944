package io.emberline.agent.internal.columns;

import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.ColumnSource.Kind;
import io.emberline.facets.DatasetName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Finds what MERGE, UPDATE and DELETE leave in each column of their target. */
final class RowLevelColumns {
  private static final Member TABLE = Member.method("table");
  private static final Member QUERY = Member.method("query");
  private static final Member SOURCE = Member.method("source");
  private static final Member TARGET = Member.method("target");
  private static final Member CONDITION = Member.method("condition");
  private static final Member OUTPUTS = Member.method("outputs");
  private static final Member ACTIONS = Member.method("actions");
  private static final Member COLUMN_PATH = Member.method("targetColNameParts");
  private static final Member VALUE = Member.method("expr");
  private static final Member UPDATES = Member.method("updateExpressions");
  private static final List<Member> INSTRUCTIONS =
      List.of(
          Member.method("matchedInstructions"),
          Member.method("notMatchedInstructions"),
          Member.method("notMatchedBySourceInstructions"));
  private static final List<Member> CLAUSES =
      List.of(
          Member.method("matchedClauses"),
          Member.method("notMatchedClauses"),
          Member.method("notMatchedBySourceClauses"));

  private final PlanWalk walk;
  private final LogicalPlan command;
  private final Columns before;
  private final List<String> names;
  private final List<Flow> values;
  private final Map<String, Flow> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  RowLevelColumns(PlanWalk walk, LogicalPlan command, DatasetName target) {
    this.walk = walk;
    this.command = command;
    Member table = TARGET.existsOn(command) ? TARGET : TABLE;
    before = walk.stored(Plans.output(table.get(command, LogicalPlan.class)), List.of(target));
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

  void trace() {
    String name = Scala.className(command);
    switch (name) {
      case "ReplaceData":
      case "WriteDelta":
        rewritten(QUERY.get(command, LogicalPlan.class));
        break;
      case "MergeIntoCommand":
        deltaMerge();
        break;
      case "UpdateCommand":
        Scope scope = filtered();
        List<Expression> updates = UPDATES.list(command, Expression.class);
        for (int i = 0; i < Math.min(updates.size(), values.size()); i++) {
          values.get(i).from(scope.value(updates.get(i)));
        }
        break;
      case "DeleteCommand":
      case "DeleteFromTable":
        filtered();
        break;
      default:
        throw new Untraceable(name + " is not a known way to change rows");
    }
  }

  /** Returns the rows that a MergeRows node may give, and notes the conditions that choose one. */
  static List<Object> mergedRows(LogicalPlan node, Scope scope) {
    List<Object> rows = new ArrayList<>();
    for (Member group : INSTRUCTIONS) {
      for (Object instruction : group.list(node, Object.class)) {
        scope.steer(Kind.FILTER, conditionOf(instruction));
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
    if (!merges(query)) {
      filtered();
    }
  }

  private static boolean merges(LogicalPlan query) {
    LogicalPlan node = query;
    while (Scala.className(node).equals("Project")) {
      node = Plans.children(node).get(0);
    }
    return Scala.className(node).equals("MergeRows");
  }

  private void deltaMerge() {
    Columns source = walk.columns(SOURCE.get(command, LogicalPlan.class));
    Scope scope = new Scope(walk, before.followedBy(source));
    scope.steer(Kind.JOIN, conditionOf(command));
    for (Member group : CLAUSES) {
      for (Object clause : group.list(command, Object.class)) {
        scope.steer(Kind.FILTER, conditionOf(clause));
        for (Object action : ACTIONS.list(clause, Object.class)) {
          column(COLUMN_PATH.list(action, String.class).get(0))
              .from(scope.value(VALUE.get(action, Expression.class)));
        }
      }
    }
  }

  private Scope filtered() {
    Scope scope = new Scope(walk, before);
    scope.steer(Kind.FILTER, conditionOf(command));
    return scope;
  }

  private static List<Expression> conditionOf(Object holder) {
    Object condition = Scala.unwrap(CONDITION.find(holder));
    return condition == null ? List.of() : List.of((Expression) condition);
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
