package io.emberline.agent.spi;

import com.google.auto.value.AutoValue;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;

/**
 * A commit that a library makes outside any SQL execution, as a stored procedure does on Spark 4.
 * Its run takes in the earlier {@link WriteTarget.Timing#STAGED staged} writes to the same dataset.
 */
@AutoValue
public abstract class DetachedCommit {
  DetachedCommit() {}

  public abstract SparkSession session();

  /** The last part of the job's name. */
  public abstract String procedure();

  /** Gives what was changed. It runs later, on the listener's thread. */
  public abstract Function<ConnectorContext, WriteTarget.Meter> meter();

  public static DetachedCommit of(
      SparkSession session, String procedure, Function<ConnectorContext, WriteTarget.Meter> meter) {
    return new AutoValue_DetachedCommit(session, procedure, meter);
  }
}
