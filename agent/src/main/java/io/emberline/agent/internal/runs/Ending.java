package io.emberline.agent.internal.runs;

import io.emberline.facets.internal.RunEvent;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.scheduler.JobFailed;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.jspecify.annotations.Nullable;

/** How a run ended. It keeps the failure's text, since the failure itself may hold a plan. */
public final class Ending {
  public static final Ending COMPLETE = new Ending(RunEvent.Type.COMPLETE, null, null);

  /** For a run that is over, although the event of its end was dropped. */
  static final Ending LOST = new Ending(RunEvent.Type.ABORT, null, null);

  /** For a run whose end will not be heard of. Like an aborted one, it claims no figures. */
  static final Ending UNKNOWN = new Ending(RunEvent.Type.RUNNING, null, null);

  public static final Ending KILLED_BY_YARN = aborted("YARN ended the application.");
  static final Ending CANCELLED = aborted("A job was cancelled.");
  static final Ending LEFT_OPEN = aborted("Spark was stopped while an action was running.");
  public static final Ending FATAL_ERROR = failed("The driver died of a fatal error", null);

  private static final int MAX_CAUSES = 20;

  /** By the status that a process has when the signal ended it. */
  private static final Map<Integer, String> SIGNALS =
      Map.of(129, "SIGHUP", 130, "SIGINT", 137, "SIGKILL", 143, "SIGTERM");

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
        return CANCELLED;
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
    return isCancellation(stackTrace) ? CANCELLED : failed(withoutFrames(stackTrace), stackTrace);
  }

  /** Python's message quotes the JVM's exception, with its frames. */
  public static Ending ofPython(String message, String traceback) {
    return Cancellation.QUOTED.matcher(message).find()
        ? CANCELLED
        : failed(withoutFrames(message), traceback);
  }

  private static String withoutFrames(String stackTrace) {
    return stackTrace
        .lines()
        .filter(line -> !line.startsWith("\t") && !line.isBlank())
        .distinct()
        .collect(Collectors.joining("\n"));
  }

  /**
   * A status that a signal leaves is an ABORT, and any other but 0 a failure.
   *
   * @param frames where the exit was called from, or nothing
   */
  public static Ending ofExitStatus(int status, String frames) {
    String signal = SIGNALS.get(status);
    if (status == 0 || signal != null) {
      return signal == null ? COMPLETE : killedBy(signal);
    }
    String message = "The program exited with status " + status;
    return failed(message, frames.isEmpty() ? null : message + frames);
  }

  public static Ending killedBy(String signal) {
    return aborted("The program was ended by " + signal + ".");
  }

  public static Ending aborted(String why) {
    return new Ending(RunEvent.Type.ABORT, why, null);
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

  public boolean succeeded() {
    return type == RunEvent.Type.COMPLETE;
  }

  @Nullable String whyAborted() {
    return type == RunEvent.Type.ABORT ? message : null;
  }

  /** Null unless it is a failure. */
  @Nullable String message() {
    return type == RunEvent.Type.FAIL ? message : null;
  }

  @Nullable String stackTrace() {
    return stackTrace;
  }

  private static final class Cancellation {
    private static final String WORDS = "(?:\\[SPARK_JOB_CANCELLED] )?Job \\d+ cancelled";
    static final Pattern MESSAGE =
        Pattern.compile("(?:org\\.apache\\.spark\\.SparkException: )?" + WORDS);
    static final Pattern QUOTED = Pattern.compile("SparkException: " + WORDS);
  }
}
