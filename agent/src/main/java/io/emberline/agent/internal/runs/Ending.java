package io.emberline.agent.internal.runs;

import io.emberline.facets.internal.RunEvent;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.scheduler.JobFailed;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.jspecify.annotations.Nullable;

/** How a run ended. It keeps the failure's text, since the failure itself may hold a plan. */
public final class Ending {
  public static final Ending COMPLETE = new Ending(RunEvent.Type.COMPLETE, null, null);
  public static final Ending ABORT = new Ending(RunEvent.Type.ABORT, null, null);
  public static final Ending FATAL_ERROR = failed("The driver died of a fatal error", null);

  private static final int MAX_CAUSES = 20;

  private final RunEvent.Type type;
  private final @Nullable String message;
  private final @Nullable String stackTrace;

  private Ending(RunEvent.Type type, @Nullable String message, @Nullable String stackTrace) {
    this.type = type;
    this.message = message;
    this.stackTrace = stackTrace;
  }

  /** A cancelled action is aborted; any other failure fails it. */
  public static Ending of(@Nullable Throwable failure) {
    if (failure == null) {
      return COMPLETE;
    }
    StringBuilder message = new StringBuilder();
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
      if (isCancellation(cause)) {
        return ABORT;
      }
      String text = cause.getMessage() != null ? cause.getMessage() : cause.toString();
      String headline = text.lines().findFirst().orElse("");
      if (depth == 0) {
        message.append(text);
      } else if (message.indexOf(headline) < 0) { // Spark often wraps the telling message
        message.append("\nCaused by: ").append(headline);
      }
    }
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return failed(message.toString(), trace.toString());
  }

  static Ending of(SparkListenerJobEnd end) {
    return of(
        end.jobResult() instanceof JobFailed ? ((JobFailed) end.jobResult()).exception() : null);
  }

  /** For a failure that Spark gives as the text of its stack trace. */
  static Ending ofText(@Nullable String stackTrace) {
    if (stackTrace == null) {
      return COMPLETE;
    }
    if (isCancellation(stackTrace)) {
      return ABORT;
    }
    String message =
        stackTrace
            .lines()
            .filter(line -> !line.startsWith("\t") && !line.isBlank())
            .distinct()
            .collect(Collectors.joining("\n"));
    return failed(message, stackTrace);
  }

  public static Ending failed(String message, @Nullable String stackTrace) {
    return new Ending(RunEvent.Type.FAIL, message, stackTrace);
  }

  private static boolean isCancellation(Throwable cause) {
    if (cause.getStackTrace().length > 0 && cause instanceof InterruptedException) {
      // On the driver. A task's own exception comes wrapped in "Job aborted", which is seen first.
      return Arrays.stream(cause.getStackTrace())
          .noneMatch(f -> f.getClassName().contains(".executor."));
    }
    // An event log keeps the message of a job's failure, but not its class.
    return (cause instanceof org.apache.spark.SparkException || cause.getClass() == Exception.class)
        && isCancellation(cause.getMessage());
  }

  private static boolean isCancellation(@Nullable String message) {
    return message != null && Cancellation.MESSAGE.matcher(message).lookingAt();
  }

  public RunEvent.Type type() {
    return type;
  }

  boolean succeeded() {
    return type == RunEvent.Type.COMPLETE;
  }

  boolean hasStackTrace() {
    return stackTrace != null;
  }

  @Nullable String message() {
    return message;
  }

  @Nullable String stackTrace() {
    return stackTrace;
  }

  private static final class Cancellation {
    static final Pattern MESSAGE =
        Pattern.compile(
            "(?:org\\.apache\\.spark\\.SparkException: )?(?:\\[SPARK_JOB_CANCELLED] )?Job \\d+ cancelled");
  }
}
