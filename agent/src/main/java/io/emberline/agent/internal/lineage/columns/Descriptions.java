package io.emberline.agent.internal.lineage.columns;

import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.jspecify.annotations.Nullable;

/** Gives the text of an expression, where that is cheap and safe. */
final class Descriptions {
  private static final int MAX_NODES = 200;
  private static final int MAX_LENGTH = 1_000;

  private Descriptions() {}

  /** Returns null for an expression that is large, holds a plan or may hold a cipher's key. */
  static @Nullable String of(Expression expression) {
    List<Expression> nodes = new ArrayList<>(List.of(expression));
    for (int i = 0; i < nodes.size(); i++) {
      Expression node = nodes.get(i);
      if (nodes.size() > MAX_NODES
          || node instanceof SubqueryExpression
          || Scala.className(node).contains("Aes")) {
        return null;
      }
      nodes.addAll(Plans.children(node));
    }
    String text = expression.sql();
    return text.length() > MAX_LENGTH ? null : text;
  }
}
