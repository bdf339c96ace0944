package io.emberline.agent.internal.origin;

import com.google.auto.value.AutoValue;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A call of Spark, read from the two forms in which Spark notes it: one line, and a stack. */
@AutoValue
abstract class CallSite {
  static final CallSite UNKNOWN = new AutoValue_CallSite(null, null, 0);

  private static final int MAX_LINE_LENGTH = 1_000;
  private static final String JVM_SOURCE = "[^/]+\\.(?:java|scala|sc|kt|kts|groovy|clj)";

  /** As in {@code collect at /jobs/orders.py:12}, and unlike {@code Load at 12:30}. */
  private static final Pattern ONE_LINE =
      Pattern.compile(
          "([\\w$<>]+) at (?:("
              + JVM_SOURCE
              + "|Unknown Source|<unknown>)|(.+\\.py|<[^>]+>|(?:\\.?/|\\w:\\\\).+)):(-?\\d{1,9})");

  /** As in {@code app//com.shop.Orders.main(Orders.scala:12)}. */
  private static final Pattern FRAME =
      Pattern.compile("(?:[^(/]*/){0,2}([^(/]+)\\.([^.(]+)\\(([^:)]*)(?::(\\d{1,9}))?\\)");

  private static final Pattern PYTHON_LIBRARY =
      Pattern.compile(
          "(?:-packages|/python|\\.zip|\\.jar)/(?:pyspark|py4j|emberline)/"
              + "|/lib/python[\\d.]+/(?!site-packages|dist-packages)|^<frozen ");

  /** Spark leaves out only its own core and SQL classes, and Scala's. */
  private static final List<String> JVM_LIBRARIES =
      List.of(
          "com.amazonaws.services.glue.",
          "com.databricks.",
          "com.google.",
          "com.sun.",
          "io.delta.",
          "io.grpc.",
          "io.netty.",
          "java.",
          "javax.",
          "jdk.",
          "kotlin.",
          "org.apache.hadoop.",
          "org.apache.hive.",
          "org.apache.hudi.",
          "org.apache.iceberg.",
          "org.apache.kyuubi.",
          "org.apache.livy.",
          "org.apache.spark.",
          "org.apache.thrift.",
          "org.apache.zeppelin.",
          "org.sparkproject.",
          "py4j.",
          "scala.",
          "sparklyr.",
          "sun.");

  abstract @Nullable String method();

  /** Null unless the call is known to stand in the user's own code. */
  abstract @Nullable String file();

  abstract int line();

  static boolean isOneLineForm(String text) {
    return text.length() <= MAX_LINE_LENGTH && ONE_LINE.matcher(text).matches();
  }

  /** Of a JVM file this form does not say whose it is, so only a script's is taken from it. */
  static CallSite ofOneLine(@Nullable String text) {
    Matcher site = ONE_LINE.matcher(text == null || text.length() > MAX_LINE_LENGTH ? "" : text);
    if (!site.matches()) {
      return UNKNOWN;
    }
    String script = site.group(3);
    int line = Integer.parseInt(site.group(4));
    boolean isUsers =
        script != null && line > 0 && !PYTHON_LIBRARY.matcher(script.replace('\\', '/')).find();
    return new AutoValue_CallSite(site.group(1), isUsers ? script : null, isUsers ? line : 0);
  }

  /** Takes the innermost frame that is no library's, and the method that it called. */
  static CallSite ofStack(@Nullable String stack) {
    String outermostOfSpark = null;
    String called = null;
    for (String text : stack == null ? new String[0] : stack.split("\n", -1)) {
      Matcher frame = FRAME.matcher(text.length() > MAX_LINE_LENGTH ? "" : text);
      if (!frame.matches()) {
        break;
      }
      if (called != null && !isLibrary(frame.group(1))) {
        int line = frame.group(4) == null ? 0 : Integer.parseInt(frame.group(4));
        return new AutoValue_CallSite(called, line > 0 ? frame.group(3) : null, line);
      }
      called = frame.group(2);
      outermostOfSpark = outermostOfSpark == null ? called : outermostOfSpark;
    }
    return new AutoValue_CallSite(outermostOfSpark, null, 0);
  }

  private static boolean isLibrary(String className) {
    return JVM_LIBRARIES.stream().anyMatch(className::startsWith)
        && !className.startsWith("org.apache.spark.examples.");
  }

  /** Prefers the site that has a file, then the one that has a method, then this one. */
  final CallSite or(CallSite other) {
    boolean knowsMore = file() == null && (other.file() != null || method() == null);
    return knowsMore ? other : this;
  }
}
