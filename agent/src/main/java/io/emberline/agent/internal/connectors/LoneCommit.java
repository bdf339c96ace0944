package io.emberline.agent.internal.connectors;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Dataset;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSession;

/**
 * A commit made outside any SQL execution, as by a procedure on Spark 4. A connector posts it to
 * Spark's bus, which keeps it in order with the executions that wrote its files.
 */
@AutoValue
public abstract class LoneCommit implements SparkListenerEvent {
  public abstract SparkSession session();

  public abstract long time();

  /** The last part of the job's name. */
  public abstract String procedure();

  /** Gives the tables that were changed, with their figures. */
  public abstract Function<Context, List<Dataset>> outputs();

  public static LoneCommit of(
      SparkSession session, String procedure, Function<Context, List<Dataset>> outputs) {
    return new AutoValue_LoneCommit(session, System.currentTimeMillis(), procedure, outputs);
  }

  @Override
  public final boolean logEvent() {
    return false;
  }
}
