package io.emberline.agent.internal.plans;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;

/** What an analysed plan says it will read and write. Each distinct node is visited once. */
public final class Survey {
  private static final Member INNER_CHILDREN = Member.method(TreeNode.class, "innerChildren");
  private static final Member CTE_DEFINITIONS = Member.method(WithCTE.class, "cteDefs");

  private final Context context;
  private final Map<DatasetName, Dataset> inputs = new LinkedHashMap<>();
  private final List<LogicalPlan> commands = new ArrayList<>(1);
  private final List<Sink> sinks = new ArrayList<>(1);
  private final List<LogicalPlan> withClauses = new ArrayList<>(0);
  private final Map<Long, LogicalPlan> commonTables = new HashMap<>(0);
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<LogicalPlan> waiting = new ArrayDeque<>();
  private final Deque<LogicalPlan> views = new ArrayDeque<>(0);
  private @Nullable LogicalPlan foreignCommand;
  private @Nullable String sql;
  private boolean splitsRows;
  private boolean hasUnnamedSource;

  private Survey(Context context) {
    this.context = context;
  }

  public static Survey of(LogicalPlan plan, Context context) {
    Survey survey = new Survey(context);
    survey.waiting.push(plan);
    survey.walk(true);
    while (!survey.views.isEmpty()) { // their text is not the user's statement
      survey.waiting.push(survey.views.poll());
      survey.walk(false);
    }
    if (survey.foreignCommand != null && !survey.inputs.isEmpty()) {
      context.unknown("command", survey.foreignCommand);
    }
    survey.seen.clear();
    return survey;
  }

  public Collection<Dataset> inputs() {
    return inputs.values();
  }

  /** The commands that change something, in the order of {@link #sinks}. */
  public List<LogicalPlan> commands() {
    return commands;
  }

  public List<Sink> sinks() {
    return sinks;
  }

  /** The {@code WITH} clauses that stand above a command. */
  public List<LogicalPlan> withClauses() {
    return withClauses;
  }

  /** The text of the outermost statement in the plan. */
  public @Nullable String sql() {
    return sql;
  }

  /** Whether some scan reads several datasets, between which its rows must be split. */
  public boolean splitsRows() {
    return splitsRows || hasUnnamedSource;
  }

  private void walk(boolean takesSql) {
    while (!waiting.isEmpty()) {
      LogicalPlan node = waiting.pop();
      if (!seen.add(node)) {
        continue;
      }
      if (takesSql && sql == null) {
        sql = Scala.orNull(node.origin().sqlText());
      }
      try {
        visit(node);
      } catch (Throwable e) {
        context.problems().add("read the plan's " + Scala.className(node), e);
      }
    }
  }

  private void visit(LogicalPlan node) {
    if (node instanceof WithCTE) {
      visitWith((WithCTE) node);
    } else if (node instanceof CTERelationRef) {
      LogicalPlan definition = commonTables.get(((CTERelationRef) node).cteId());
      push(definition == null ? List.of() : List.of(definition));
    } else if (node instanceof View) {
      views.addAll(Plans.children(node));
    } else if (node instanceof Command || Scala.className(node).startsWith("WriteTo")) {
      visitCommand(node);
    } else {
      List<LogicalPlan> children = Plans.children(node);
      if (Plans.hasSubqueries(node)) {
        push(Plans.subqueries(node, LogicalPlan.class));
      }
      push(children);
      if (children.isEmpty()) {
        visitLeaf(node);
      }
    }
  }

  private void visitWith(WithCTE with) {
    for (CTERelationDef definition : CTE_DEFINITIONS.list(with, CTERelationDef.class)) {
      commonTables.put(definition.id(), definition);
    }
    if (sinks.isEmpty()) {
      withClauses.add(with);
    }
    waiting.push(with.plan()); // a definition that nothing refers to is not read
  }

  private void visitCommand(LogicalPlan command) {
    Sink sink = context.sink(command);
    if (sink != null) {
      commands.add(command);
      sinks.add(sink);
      Measured.mergeInto(inputs, sink.extraInputs());
      push(sink.reads());
    } else if (!command.getClass().getName().startsWith("org.apache.spark.sql.")) {
      foreignCommand = command;
      push(Plans.children(command));
      for (Object inner : INNER_CHILDREN.list(command, Object.class)) {
        push(inner instanceof LogicalPlan ? List.of((LogicalPlan) inner) : List.of());
      }
    }
  }

  private void visitLeaf(LogicalPlan leaf) {
    Source source = context.source(leaf);
    if (seen.add(source)) {
      Measured.mergeInto(inputs, source.datasets());
      splitsRows |= source.datasets().size() > 1;
      hasUnnamedSource |= source.isUnnamed();
    }
  }

  private void push(List<LogicalPlan> plans) {
    for (int i = plans.size() - 1; i >= 0; i--) {
      waiting.push(plans.get(i));
    }
  }
}
