package io.emberline.agent.internal.bus;

import com.google.auto.value.AutoValue;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** A streaming query's whole plan, which no event and no single micro-batch gives. */
@AutoValue
public abstract class RunningQuery {
  private static final Member OUTER = Member.field("$outer");
  private static final Member PLAN = Member.field("plan");
  private static final Member OPTIONS = Member.field("extraOptions");
  private static final Member SESSION = Member.method("sparkSession");

  /** Spark's {@code WriteToStream} node. */
  public abstract LogicalPlan plan();

  public abstract Map<String, String> sinkOptions();

  public abstract SparkSession session();

  /** The start is posted by the query's own thread, which is an inner class of the query. */
  static @Nullable RunningQuery ofThisThread() {
    Object query = OUTER.find(Thread.currentThread());
    Object plan = PLAN.find(query);
    return query != null && plan instanceof LogicalPlan
        ? new AutoValue_RunningQuery(
            (LogicalPlan) plan,
            Scala.options(OPTIONS.find(query)),
            SESSION.get(query, SparkSession.class))
        : null;
  }
}
