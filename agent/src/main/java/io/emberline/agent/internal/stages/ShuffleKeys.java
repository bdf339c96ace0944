package io.emberline.agent.internal.stages;

import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Names the columns of a shuffle. Spark calls a computed key {@code _groupingexpression}, or by its
 * text with any literals in it; such a key is replaced by the columns it was computed from.
 */
final class ShuffleKeys {
  private static final int MAX_KEYS = 32;
  private static final List<String> GENERATED_PREFIXES =
      List.of("_groupingexpression", "_extract_", "_gen_alias_", "_nondeterministic", "pythonUDF");

  private final Collection<SparkPlan> plan;
  private final Map<Long, Expression> definitions = new HashMap<>();
  private final Set<Long> sourceColumns = new HashSet<>();
  private boolean indexed;

  ShuffleKeys(Collection<SparkPlan> plan) {
    this.plan = plan;
  }

  List<String> of(Partitioning partitioning) {
    if (!(partitioning instanceof Expression)) {
      return List.of();
    }
    Set<String> names = new LinkedHashSet<>();
    Set<Long> seen = new HashSet<>();
    Deque<Expression> waiting = new ArrayDeque<>();
    waiting.push((Expression) partitioning);
    while (!waiting.isEmpty() && names.size() < MAX_KEYS) {
      Expression next = waiting.pop();
      if (!(next instanceof Attribute)) {
        List<Expression> children = Plans.children(next);
        for (int i = children.size() - 1; i >= 0; i--) {
          waiting.push(children.get(i));
        }
        continue;
      }
      Attribute column = (Attribute) next;
      long id = column.exprId().id();
      if (isColumnName(column.name(), id)) {
        names.add(column.name());
      } else if (seen.add(id) && definitions.containsKey(id)) {
        waiting.push(definitions.get(id));
      }
    }
    return new ArrayList<>(names);
  }

  private boolean isColumnName(String name, long id) {
    boolean generated = isGenerated(name);
    if (!generated && name.indexOf('(') < 0 && name.indexOf('[') < 0 && !name.startsWith("CASE ")) {
      return true;
    }
    index();
    if (sourceColumns.contains(id)) {
      return true;
    }
    Expression definition = definitions.get(id);
    return !generated && definition != null && isCallOnOneWord(name) && !holdsLiteral(definition);
  }

  private static boolean isGenerated(String name) {
    for (String prefix : GENERATED_PREFIXES) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    // The inputs and results of window functions: _w0, _we0.
    return name.startsWith("_w") && Character.isDigit(name.charAt(name.length() - 1));
  }

  /** Whether a name is like {@code sum(profit)}, which is how users know that column. */
  private static boolean isCallOnOneWord(String name) {
    int open = name.indexOf('(');
    for (int i = 0; i < name.length() - 1; i++) {
      if (i != open && !Character.isJavaIdentifierPart(name.charAt(i))) {
        return false;
      }
    }
    return name.endsWith(")");
  }

  private static boolean holdsLiteral(Expression expression) {
    Deque<Expression> waiting = new ArrayDeque<>(List.of(expression));
    while (!waiting.isEmpty() && !(waiting.peek() instanceof Literal)) {
      waiting.addAll(Plans.children(waiting.remove()));
    }
    return !waiting.isEmpty();
  }

  private void index() {
    if (indexed) {
      return;
    }
    indexed = true;
    for (SparkPlan node : plan) {
      for (Expression expression : Plans.expressions(node)) {
        if (expression instanceof Alias) {
          definitions.put(((Alias) expression).exprId().id(), expression);
        } else if (expression instanceof AggregateExpression) {
          definitions.put(((AggregateExpression) expression).resultId().id(), expression);
        }
      }
      if (Scala.className(node).contains("Scan")) {
        for (Attribute column : Plans.output(node)) {
          sourceColumns.add(column.exprId().id());
        }
      }
    }
  }
}
