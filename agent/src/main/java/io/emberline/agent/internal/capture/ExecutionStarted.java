package io.emberline.agent.internal.capture;

import com.google.auto.value.AutoValue;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/** The start of a SQL execution. Its children may have come before it. */
@AutoValue
public abstract class ExecutionStarted implements Snapshot {
  public abstract SparkListenerSQLExecutionStart event();

  public abstract ExecutionPlace place();

  public static ExecutionStarted of(SparkListenerSQLExecutionStart event, ExecutionPlace place) {
    return new AutoValue_ExecutionStarted(event, place);
  }
}
