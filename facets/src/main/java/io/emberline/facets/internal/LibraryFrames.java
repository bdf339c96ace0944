package io.emberline.facets.internal;

import java.util.regex.Pattern;

/** Tells the frames of libraries from the user's own, in a call site and in an error alike. */
public final class LibraryFrames {
  private static final Pattern JVM_CLASS =
      Pattern.compile(
          "(?:java|javax|jdk|sun|scala|kotlin|py4j|shaded|sparklyr|oracle|software\\.amazon"
              + "|com\\.(?:sun|amazon|amazonaws|databricks|esotericsoftware|fasterxml|google"
              + "|microsoft|mysql|univocity)|io\\.(?:delta|netty|grpc|openlineage|emberline\\.agent)"
              + "|org\\.(?:apache(?!\\.spark\\.examples\\.)|codehaus|datanucleus|h2|json4s|mariadb"
              + "|postgresql|sparkproject|sqlite|xerial))\\.");

  /** What Spark gives as the call site when the call came through Py4J or a thread pool. */
  private static final Pattern JVM_FILE =
      Pattern.compile(
          "<unknown>|(?:\\w*AccessorImpl|\\w*MethodHandle\\w*|FutureTask|CompletableFuture"
              + "|ThreadPoolExecutor|Thread)\\.java");

  private static final Pattern PYTHON_FILE =
      Pattern.compile(
          "(?:-packages|/python|\\.zip|\\.jar)/(?:pyspark|py4j|emberline)/"
              + "|/lib/python[\\d.]+/(?!site-packages|dist-packages)|^<frozen ");
  private static final Pattern INSTALLED = Pattern.compile("[/\\\\](?:site|dist)-packages[/\\\\]");

  private LibraryFrames() {}

  /** Takes a JVM class's full name, which its method may follow. */
  public static boolean hasClass(String name) {
    return JVM_CLASS.matcher(name).lookingAt();
  }

  /** Whether a source file is Spark's, Python's or the JDK's. */
  public static boolean hasFile(String path) {
    return JVM_FILE.matcher(path).matches() || PYTHON_FILE.matcher(path.replace('\\', '/')).find();
  }

  /**
   * Whether a Python file is of an installed package, which may be a library or the user's wheel.
   */
  public static boolean isInstalled(String path) {
    return INSTALLED.matcher(path).find();
  }
}
