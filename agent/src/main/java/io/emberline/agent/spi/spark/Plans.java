package io.emberline.agent.spi.spark;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The getters of plans and expressions whose signatures differ between Sparks. */
public final class Plans {
  private static final Accessor CHILDREN = Accessor.method(TreeNode.class, "children");
  private static final Accessor OUTPUT = Accessor.method(QueryPlan.class, "output");
  private static final Accessor EXPRESSIONS = Accessor.method(QueryPlan.class, "expressions");
  private static final Accessor SESSION = Accessor.method(QueryExecution.class, "sparkSession");

  private Plans() {}

  public static List<LogicalPlan> children(LogicalPlan plan) {
    return CHILDREN.list(plan, LogicalPlan.class);
  }

  public static List<SparkPlan> children(SparkPlan plan) {
    return CHILDREN.list(plan, SparkPlan.class);
  }

  public static List<Expression> children(Expression expression) {
    return CHILDREN.list(expression, Expression.class);
  }

  public static List<Attribute> output(QueryPlan<?> plan) {
    return OUTPUT.list(plan, Attribute.class);
  }

  public static List<Expression> expressions(QueryPlan<?> plan) {
    return EXPRESSIONS.list(plan, Expression.class);
  }

  public static SparkSession session(QueryExecution execution) {
    return SESSION.get(execution, SparkSession.class);
  }

  /** Returns the node that does the work, inside the wrappers of adaptive execution and codegen. */
  public static SparkPlan unwrap(SparkPlan plan) {
    SparkPlan node = plan;
    while (true) {
      if (node instanceof QueryStageExec) {
        node = ((QueryStageExec) node).plan();
      } else if (node instanceof AdaptiveSparkPlanExec) {
        node = ((AdaptiveSparkPlanExec) node).executedPlan();
      } else if (node instanceof WholeStageCodegenExec || node instanceof InputAdapter) {
        node = children(node).get(0);
      } else {
        return node;
      }
    }
  }

  /** Returns the node below all those with one child, such as aliases and projections. */
  public static LogicalPlan bottom(LogicalPlan plan) {
    LogicalPlan node = plan;
    for (List<LogicalPlan> below = children(node); below.size() == 1; below = children(node)) {
      node = below.get(0);
    }
    return node;
  }

  /** Whether any expression at or below this node holds a plan. Spark has cached the answer. */
  public static boolean hasSubqueries(TreeNode<?> node) {
    return node.containsPattern(TreePattern.PLAN_EXPRESSION());
  }

  /** Returns the plans inside a node's own expressions. */
  public static <T> List<T> subqueries(QueryPlan<?> plan, Class<T> type) {
    List<T> found = new ArrayList<>();
    Deque<Expression> waiting = new ArrayDeque<>(expressions(plan));
    while (!waiting.isEmpty()) {
      Expression next = waiting.poll();
      if (next instanceof PlanExpression && type.isInstance(((PlanExpression<?>) next).plan())) {
        found.add(type.cast(((PlanExpression<?>) next).plan()));
      }
      if (hasSubqueries(next)) {
        waiting.addAll(children(next));
      }
    }
    return found;
  }

  /** Returns the value of one of a node's metrics. Only those set on the driver are exact. */
  public static OptionalLong metric(SparkPlan plan, String key) {
    SQLMetric metric = Scala.orNull(plan.metrics().get(key));
    return metric == null ? OptionalLong.empty() : OptionalLong.of(Math.max(0, metric.value()));
  }

  /** Returns a query's schema under the names that its columns are stored by. */
  public static StructType storedSchema(LogicalPlan query, List<String> names) {
    StructField[] fields = query.schema().fields().clone();
    for (int i = 0; i < fields.length && i < names.size(); i++) {
      if (!fields[i].name().equals(names.get(i))) {
        fields[i] =
            DataTypes.createStructField(
                names.get(i), fields[i].dataType(), fields[i].nullable(), fields[i].metadata());
      }
    }
    return DataTypes.createStructType(fields);
  }
}
