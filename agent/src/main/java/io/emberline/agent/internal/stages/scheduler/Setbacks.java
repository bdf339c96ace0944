package io.emberline.agent.internal.stages.scheduler;

import io.emberline.agent.internal.guard.privacy.RowValues;
import io.emberline.agent.spi.spark.Scala;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.ExecutorLostFailure;
import org.apache.spark.FetchFailed;
import org.apache.spark.Resubmitted$;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/** What went wrong with a stage's tasks, and Spark's first reason for each kind of trouble. */
public final class Setbacks {
  private static final int MAX_EXECUTORS = 100;

  private final Set<String> lostExecutors = new LinkedHashSet<>(0);
  private long wastedMillis;
  private long errors;
  private long fetchFailures;
  private String error = "";
  private String fetchError = "";
  private String lossReason = "";

  /** The executors that took running tasks or finished output with them. */
  public Set<String> lostExecutors() {
    return lostExecutors;
  }

  /** The time of the tasks that failed or whose output was lost. */
  public long wastedMillis() {
    return wastedMillis;
  }

  /** How many tasks failed of themselves. */
  public long errors() {
    return errors;
  }

  public long fetchFailures() {
    return fetchFailures;
  }

  public String error() {
    return error;
  }

  public String fetchError() {
    return fetchError;
  }

  public String lossReason() {
    return lossReason;
  }

  void add(TaskFailedReason reason, TaskInfo task) {
    wastedMillis += Math.max(0, task.finishTime() - task.launchTime());
    if (reason instanceof Resubmitted$) {
      lose(task.executorId());
    } else if (reason instanceof ExecutorLostFailure) {
      lose(task.executorId());
      String said = Scala.orNull(((ExecutorLostFailure) reason).reason());
      lossReason = lossReason.isEmpty() && said != null ? firstLine(said) : lossReason;
    } else if (reason instanceof FetchFailed) {
      fetchError = fetchFailures++ == 0 ? firstLine(((FetchFailed) reason).message()) : fetchError;
    } else if (errors++ == 0) {
      error = describe(reason);
    }
  }

  private void lose(String executor) {
    if (lostExecutors.size() < MAX_EXECUTORS) {
      lostExecutors.add(executor);
    }
  }

  private static String describe(TaskFailedReason reason) {
    if (!(reason instanceof ExceptionFailure)) {
      return firstLine(reason.toErrorString());
    }
    ExceptionFailure failure = (ExceptionFailure) reason;
    String said = failure.description() == null ? "" : failure.description().strip();
    // Before a line is picked, since another may show what is a row's value in this one.
    String text =
        RowValues.quotedIn(said, failure.fullStackTrace()).mask(failure.className() + ": " + said);
    if (failure.className().endsWith(".PythonException")) {
      return text.substring(text.lastIndexOf('\n') + 1); // a traceback ends in its cause
    }
    return said.isEmpty() ? failure.className() : firstLine(text);
  }

  public static String firstLine(@Nullable String text) {
    return text == null ? "" : text.strip().lines().findFirst().orElse("");
  }
}
