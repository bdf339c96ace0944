package io.emberline.agent.internal.capture;

import com.google.auto.value.AutoValue;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/** The end of a SQL execution. It has no start if planning failed. */
@AutoValue
public abstract class ExecutionEnded implements Snapshot {
  public abstract SparkListenerSQLExecutionEnd event();

  public abstract ExecutionPlace place();

  public abstract Sightings sightings();

  public static ExecutionEnded of(
      SparkListenerSQLExecutionEnd event, ExecutionPlace place, Sightings sightings) {
    return new AutoValue_ExecutionEnded(event, place, sightings);
  }
}
