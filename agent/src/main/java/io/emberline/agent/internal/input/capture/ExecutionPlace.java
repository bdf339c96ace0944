package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.execution.QueryExecution;
import org.jspecify.annotations.Nullable;

/** Where a SQL execution stands among the others, and what ran it. */
@AutoValue
public abstract class ExecutionPlace {
  public abstract long id();

  /** The outermost execution around it, if that is known. */
  public abstract long rootId();

  /** The execution directly around it, if that is known. */
  public abstract long parentId();

  /** Whether it was seen on the thread that ran it. */
  public abstract boolean isLive();

  /** Null if it was gone when the event was heard, and in an event log. */
  public abstract @Nullable QueryExecution query();

  /** The streaming query, if this is one of its batches. */
  public abstract @Nullable UUID streamRunId();

  /** The session's values of the settings that a run's events depend on, or may quote. */
  public abstract Map<String, String> session();

  public static ExecutionPlace of(
      long id,
      long rootId,
      long parentId,
      boolean isLive,
      @Nullable QueryExecution query,
      @Nullable UUID streamRunId,
      Map<String, String> session) {
    return new AutoValue_ExecutionPlace(id, rootId, parentId, isLive, query, streamRunId, session);
  }
}
