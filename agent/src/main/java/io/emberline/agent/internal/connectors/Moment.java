package io.emberline.agent.internal.connectors;

import com.google.auto.value.AutoValue;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.execution.QueryExecution;

/** The start or the end of a SQL execution, as seen where Spark announces it. */
@AutoValue
public abstract class Moment {
  public abstract long executionId();

  public abstract QueryExecution execution();

  /** The analysed plan's root, looking through a {@code WITH} around a command. */
  public abstract LogicalPlan plan();

  /** Whether this is the thread that runs the statement. If not, the moment has passed. */
  public abstract boolean isLive();

  public abstract boolean hasFailed();

  /** The branches of a multi-insert, which Spark 4.1 runs as one union; else the plan itself. */
  public final List<LogicalPlan> commands() {
    return Scala.className(plan()).equals("Union") ? Plans.children(plan()) : List.of(plan());
  }

  public final SparkSession session() {
    return Plans.session(execution());
  }

  public static Moment of(
      long executionId,
      QueryExecution execution,
      LogicalPlan plan,
      boolean isLive,
      boolean hasFailed) {
    LogicalPlan root = plan instanceof WithCTE ? ((WithCTE) plan).plan() : plan;
    return new AutoValue_Moment(executionId, execution, root, isLive, hasFailed);
  }
}
