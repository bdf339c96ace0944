package io.emberline.agent.internal.stores.kafka;

import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Finds the values that a query's {@code topic} column can take, if they are all constants. */
final class TopicColumn {
  private static final int MAX_STEPS = 10_000;

  private final Set<String> values = new LinkedHashSet<>();

  /** Each expression, with the node whose columns it is made of. */
  private final Deque<Map.Entry<Expression, LogicalPlan>> waiting = new ArrayDeque<>();

  private TopicColumn() {}

  /** Returns none if any value is computed from the data. */
  static Set<String> valuesIn(LogicalPlan query) {
    TopicColumn topic = new TopicColumn();
    for (Attribute column : Plans.output(query)) {
      if (column.name().equalsIgnoreCase("topic")) {
        topic.waiting.add(Map.entry(column, query));
      }
    }
    for (int steps = 0; !topic.waiting.isEmpty(); steps++) {
      Map.Entry<Expression, LogicalPlan> next = topic.waiting.remove();
      if (steps > MAX_STEPS || !topic.follow(next.getKey(), next.getValue())) {
        return Set.of();
      }
    }
    return topic.values;
  }

  /** Returns false at something that is no choice among constants. */
  private boolean follow(Expression value, LogicalPlan input) {
    if (value instanceof Literal) {
      Optional.ofNullable(((Literal) value).value()).ifPresent(text -> values.add(text.toString()));
      return true;
    }
    if (value instanceof Attribute) {
      return followColumn(((Attribute) value).exprId(), input);
    }
    String kind = Scala.className(value);
    List<Expression> parts = Plans.children(value);
    for (int i = 0; i < parts.size(); i++) {
      boolean isCondition =
          kind.equals("If")
              ? i == 0
              : kind.equals("CaseWhen") && i % 2 == 0 && i < parts.size() - 1;
      if (!isCondition) {
        waiting.add(Map.entry(parts.get(i), input));
      }
    }
    return Set.of("Alias", "Cast", "If", "CaseWhen", "Coalesce").contains(kind);
  }

  private boolean followColumn(ExprId id, LogicalPlan node) {
    List<LogicalPlan> children = Plans.children(node);
    int position = positionOf(id, node);
    if (Scala.className(node).equals("Union") && position >= 0) {
      children.forEach(
          branch -> waiting.add(Map.entry(Plans.output(branch).get(position), branch)));
      return true;
    }
    for (Expression defined :
        children.size() == 1 ? Plans.expressions(node) : List.<Expression>of()) {
      if (defined instanceof Alias && ((Alias) defined).exprId().equals(id)) {
        return waiting.add(Map.entry(defined, children.get(0)));
      }
    }
    for (LogicalPlan child : children) {
      int inChild = positionOf(id, child);
      if (inChild >= 0) {
        return waiting.add(Map.entry(Plans.output(child).get(inChild), child));
      }
    }
    return false;
  }

  private static int positionOf(ExprId id, LogicalPlan node) {
    List<Attribute> columns = Plans.output(node);
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).exprId().equals(id))
        .findFirst()
        .orElse(-1);
  }
}
