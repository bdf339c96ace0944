package io.emberline.agent.spi;

import com.google.auto.value.AutoValue;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;

/** A SQL execution that is about to run. */
@AutoValue
public abstract class Statement {
  Statement() {}

  public abstract long executionId();

  public abstract SparkSession session();

  /** The root of the analysed plan; or its branches, for a statement with several inserts. */
  public abstract List<LogicalPlan> commands();

  public static Statement of(long executionId, SparkSession session, LogicalPlan plan) {
    LogicalPlan root = plan instanceof WithCTE ? ((WithCTE) plan).plan() : plan;
    boolean isUnion = Scala.className(root).equals("Union");
    return new AutoValue_Statement(
        executionId, session, isUnion ? Plans.children(root) : List.of(root));
  }
}
