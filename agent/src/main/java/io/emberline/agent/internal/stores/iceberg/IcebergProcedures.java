package io.emberline.agent.internal.stores.iceberg;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Procedures that make a snapshot. Spark 3.5 runs one inside an execution; Spark 4 runs it while it
 * analyses the statement, and so does the Java API of actions, without any.
 */
final class IcebergProcedures {
  private static final Pattern CLASS =
      Pattern.compile(
          "org\\.apache\\.iceberg\\.(?:spark\\.procedures|spark\\.actions|actions)\\.(?!Base)(\\w+?)(?:Procedure|SparkAction|CommitManager)(?:\\$.*)?");
  private static final Accessor PROCEDURE = Accessor.method("Call.procedure");

  private IcebergProcedures() {}

  /** Returns the name of the procedure that a command calls, or null if it is no such call. */
  static @Nullable String calledBy(LogicalPlan command) {
    Object procedure = Scala.className(command).equals("Call") ? PROCEDURE.find(command) : null;
    return procedure == null ? null : nameOf(procedure.getClass().getName());
  }

  private static @Nullable String nameOf(String className) {
    Matcher matcher = CLASS.matcher(className);
    return matcher.matches()
        ? matcher.group(1).replaceAll("(?<=[a-z])(?=[A-Z])", "_").toLowerCase(Locale.ROOT)
        : null;
  }

  /** Returns the name of the outermost procedure that this thread is running, if it is. */
  static @Nullable String onThisThread() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(frame -> nameOf(frame.getClassName()))
                    .filter(Objects::nonNull)
                    .reduce((inner, outer) -> outer))
        .orElse(null);
  }
}
