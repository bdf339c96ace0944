package io.emberline.agent.internal.bus;

import java.util.List;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.jspecify.annotations.Nullable;

/** One of Spark's events, with what could be seen only while it was being posted. */
public final class Observation {
  public static final long NO_EXECUTION = -1;

  private final SparkListenerEvent event;
  long rootId = NO_EXECUTION;
  long parentId = NO_EXECUTION;
  boolean followsLoss;
  boolean isLive;
  @Nullable QueryExecution execution;
  @Nullable LogicalPlan plan;
  List<Object> notes = List.of();

  Observation(SparkListenerEvent event) {
    this.event = event;
  }

  public SparkListenerEvent event() {
    return event;
  }

  /** The outermost execution around an execution or a job, if it is known. */
  public long rootId() {
    return rootId;
  }

  /** The execution directly around an execution, if it is known. */
  public long parentId() {
    return parentId;
  }

  /** Whether events may have been dropped just before this one. */
  public boolean followsLoss() {
    return followsLoss;
  }

  /** Whether it was seen on the thread that posted it. */
  public boolean isLive() {
    return isLive;
  }

  public @Nullable QueryExecution execution() {
    return execution;
  }

  public List<Object> notes() {
    return notes;
  }

  public <T> @Nullable T note(Class<T> type) {
    for (Object note : notes) {
      if (type.isInstance(note)) {
        return type.cast(note);
      }
    }
    return null;
  }
}
