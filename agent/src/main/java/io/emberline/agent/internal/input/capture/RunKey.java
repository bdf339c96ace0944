package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;
import java.util.UUID;

/** What Spark knows a run by. */
@AutoValue
public abstract class RunKey {
  public static final RunKey APPLICATION = new AutoValue_RunKey(Kind.APPLICATION, 0);

  /** The kinds of run. */
  public enum Kind {
    APPLICATION,
    EXECUTION,
    JOB,
    STREAM,
    ANNOUNCED
  }

  public abstract Kind kind();

  public abstract Object id();

  public static RunKey execution(long rootId) {
    return new AutoValue_RunKey(Kind.EXECUTION, rootId);
  }

  public static RunKey job(int jobId) {
    return new AutoValue_RunKey(Kind.JOB, jobId);
  }

  public static RunKey stream(UUID runId) {
    return new AutoValue_RunKey(Kind.STREAM, runId);
  }

  public static RunKey announced(long number) {
    return new AutoValue_RunKey(Kind.ANNOUNCED, number);
  }
}
