package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.jspecify.annotations.Nullable;

/** The end of a SQL execution. It has no start if planning failed. */
@AutoValue
public abstract class ExecutionEnded implements Snapshot {
  public abstract SparkListenerSQLExecutionEnd event();

  public abstract ExecutionPlace place();

  public abstract Sightings sightings();

  /** The text of its failure, which is all that an event log has of it. */
  public abstract @Nullable String loggedFailure();

  public static ExecutionEnded of(
      SparkListenerSQLExecutionEnd event, ExecutionPlace place, Sightings sightings) {
    return new AutoValue_ExecutionEnded(event, place, sightings, null);
  }

  public static ExecutionEnded logged(
      SparkListenerSQLExecutionEnd event, ExecutionPlace place, @Nullable String failure) {
    return new AutoValue_ExecutionEnded(event, place, Sightings.NONE, failure);
  }
}
