package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/** The start of a SQL execution. Its children may have come before it. */
@AutoValue
public abstract class ExecutionStarted implements Snapshot {
  public abstract SparkListenerSQLExecutionStart event();

  public abstract ExecutionPlace place();

  /** Whether it is known to write files, so that its run can start before any job does. */
  abstract boolean writesByCommand();

  public static ExecutionStarted of(SparkListenerSQLExecutionStart event, ExecutionPlace place) {
    return of(event, place, false);
  }

  static ExecutionStarted of(
      SparkListenerSQLExecutionStart event, ExecutionPlace place, boolean writesByCommand) {
    return new AutoValue_ExecutionStarted(event, place, writesByCommand);
  }
}
