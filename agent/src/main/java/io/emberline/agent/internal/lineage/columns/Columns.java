package io.emberline.agent.internal.lineage.columns;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;

/**
 * What one plan node gives, by position. Spark reuses an expression id for different values, as in
 * a union and its first child, so an id has a meaning only among the columns of one node.
 */
final class Columns {
  static final Columns NONE = new Columns(Collections.emptyList(), Collections.emptyList());

  final List<? extends NamedExpression> labels;
  final List<Flow> values;

  Columns(List<? extends NamedExpression> labels, List<Flow> values) {
    if (labels.size() != values.size()) {
      throw new Untraceable("a plan node and its input differ in their number of columns");
    }
    this.labels = labels;
    this.values = values;
  }

  static Columns sideBySide(List<Columns> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    List<NamedExpression> labels = new ArrayList<>();
    List<Flow> values = new ArrayList<>();
    for (Columns part : parts) {
      labels.addAll(part.labels);
      values.addAll(part.values);
    }
    return new Columns(labels, values);
  }

  Columns followedBy(Columns more) {
    return sideBySide(List.of(this, more));
  }

  int size() {
    return values.size();
  }

  List<String> names() {
    List<String> names = new ArrayList<>(size());
    for (NamedExpression label : labels) {
      names.add(label.name());
    }
    return names;
  }

  /** Makes every column an input of the target, and returns the target. */
  Flow allInto(Flow target) {
    for (Flow value : values) {
      target.from(value);
    }
    return target;
  }
}
