package io.emberline.agent.spi;

import com.google.auto.value.AutoValue;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** What a MERGE, UPDATE or DELETE says of its target's columns, for their lineage. */
@AutoValue
public abstract class RowAssignments {
  RowAssignments() {}

  public abstract LogicalPlan target();

  /** The rows that a MERGE takes in. */
  public abstract @Nullable LogicalPlan source();

  /** The conditions that match the source's rows to the target's. */
  public abstract List<Expression> joinConditions();

  /** The conditions that choose the rows, or the clause for a row. */
  public abstract List<Expression> filters();

  /** Each value that a column may get, by the column's name. */
  public abstract List<Map.Entry<String, Expression>> values();

  public static RowAssignments of(
      LogicalPlan target, List<Expression> filters, List<Map.Entry<String, Expression>> values) {
    return new AutoValue_RowAssignments(target, null, List.of(), filters, values);
  }

  public final RowAssignments merging(LogicalPlan source, List<Expression> joinConditions) {
    return new AutoValue_RowAssignments(target(), source, joinConditions, filters(), values());
  }
}
