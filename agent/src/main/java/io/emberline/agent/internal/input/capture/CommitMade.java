package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;
import io.emberline.agent.spi.DetachedCommit;
import java.util.Map;

/** A commit that a connector has announced. It keeps its place among Spark's own events. */
@AutoValue
public abstract class CommitMade implements Snapshot {
  public abstract DetachedCommit commit();

  public abstract long time();

  public abstract Map<String, String> session();

  static CommitMade of(DetachedCommit commit, long time, Map<String, String> session) {
    return new AutoValue_CommitMade(commit, time, session);
  }
}
