package io.emberline.agent.internal.input.exit;

import java.lang.reflect.Method;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is ending the JVM: a call of {@code System.exit}, a signal, or the last thread's return. */
final class ExitCall {
  private static final String SHUTDOWN = "java.lang.Shutdown";

  /** Null if the JVM does not show it. */
  final @Nullable Integer status;

  private final String thread;
  private final List<StackTraceElement> stack;

  private ExitCall(@Nullable Integer status, String thread, List<StackTraceElement> stack) {
    this.status = status;
    this.thread = thread;
    this.stack = stack;
  }

  /** Must be called on the thread that is ending the JVM. */
  static ExitCall ofThisThread() {
    List<StackTraceElement> stack =
        Arrays.stream(new Throwable().getStackTrace())
            .dropWhile(frame -> !frame.getClassName().equals(SHUTDOWN))
            .dropWhile(frame -> frame.getClassName().equals(SHUTDOWN))
            .collect(Collectors.toList());
    // Nothing calls for the exit when the program's last thread has ended.
    Integer status = stack.isEmpty() ? Integer.valueOf(0) : statusOnThisStack();
    return new ExitCall(status, Thread.currentThread().getName(), stack);
  }

  /**
   * The JVM tells no hook the status, but it is the argument of a frame on this stack. Reading that
   * needs {@code java.lang} to be open, as Spark's launchers make it.
   */
  private static @Nullable Integer statusOnThisStack() {
    try {
      StackWalker.StackFrame exit =
          ((StackWalker) opened("LiveStackFrame", "getStackWalker").invoke(null))
              .walk(frames -> frames.filter(ExitCall::takesTheStatus).findFirst())
              .orElseThrow();
      Object slot = ((Object[]) opened("LiveStackFrame", "getLocals").invoke(exit))[0];
      long bits = (Long) opened("LiveStackFrame$PrimitiveSlot", "longValue").invoke(slot);
      return ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? (int) bits : null;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      return null;
    }
  }

  private static boolean takesTheStatus(StackWalker.StackFrame frame) {
    return frame.getClassName().equals(SHUTDOWN) && frame.getMethodName().equals("exit");
  }

  private static Method opened(String type, String name) throws ReflectiveOperationException {
    Method method = Class.forName("java.lang." + type).getMethod(name);
    method.setAccessible(true);
    return method;
  }

  /** Returns the name of the signal that the JVM got, if that is why it exits. */
  @Nullable String signal() {
    return thread.matches("SIG[A-Z]+ handler") ? thread.substring(0, thread.indexOf(' ')) : null;
  }

  boolean isForFatalError() {
    return stack.stream()
        .anyMatch(
            frame ->
                frame.getClassName().equals("org.apache.spark.util.SparkUncaughtExceptionHandler"));
  }

  /** Where the exit was called from, in the form of a stack trace. */
  String trace() {
    return stack.stream().map(frame -> "\n\tat " + frame).collect(Collectors.joining());
  }
}
