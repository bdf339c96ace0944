package io.emberline.agent.internal.input.exit;

import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What runs the user's code in this JVM, which decides whether the JVM's success is the code's. */
enum Launcher {
  /** A main method, or a Python or R program under {@code spark-submit}. */
  PROGRAM,
  /** Python has started the JVM, which exits with 0 whenever Python is gone. */
  CHILD_OF_PYTHON,
  /** A server for other people's statements. It is meant to be stopped by a signal. */
  SERVER,
  /** A shell, a notebook or another host that outlives the failures of the code that it runs. */
  HOST;

  private static final String[] SERVERS = {
    "org.apache.spark.sql.connect.service.SparkConnectServer",
    "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2",
    "org.apache.kyuubi.engine.spark.SparkSQLEngine"
  };
  private static final String[] HOSTS = {
    "org.apache.spark.repl.",
    "org.apache.spark.api.r.RBackend",
    "org.apache.livy.",
    "org.apache.toree.",
    "org.apache.zeppelin.",
    "com.databricks.backend.",
    "sparklyr."
  };

  /** Must be called on the thread that makes the context. */
  static Launcher of(@Nullable Thread main) {
    if (main == null) {
      return HOST;
    }
    StackTraceElement[] stack = main.getStackTrace();
    if (runs(stack, "org.apache.spark.api.python.PythonGatewayServer")) {
      return CHILD_OF_PYTHON;
    }
    if (runs(stack, SERVERS)) {
      return SERVER;
    }
    boolean isProgram =
        main.equals(Thread.currentThread()) || runs(stack, "org.apache.spark.deploy.");
    return isProgram && !runs(stack, HOSTS) ? PROGRAM : HOST;
  }

  static boolean runs(StackTraceElement[] stack, String... classPrefixes) {
    return Arrays.stream(stack)
        .anyMatch(frame -> Stream.of(classPrefixes).anyMatch(frame.getClassName()::startsWith));
  }
}
