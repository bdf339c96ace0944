package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Volume;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.jspecify.annotations.Nullable;

/** News from inside an execution: a new plan, the driver's metrics, or a catalog's event. */
@AutoValue
public abstract class ExecutionUpdate implements Snapshot {
  public abstract long executionId();

  public abstract SparkListenerEvent event();

  /** The totals of a job of Spark's file writer, whose metrics may be in no plan. */
  public abstract @Nullable Volume filesWritten();

  public static ExecutionUpdate of(
      long executionId, SparkListenerEvent event, @Nullable Volume filesWritten) {
    return new AutoValue_ExecutionUpdate(executionId, event, filesWritten);
  }
}
