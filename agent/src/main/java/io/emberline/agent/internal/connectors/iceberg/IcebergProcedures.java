package io.emberline.agent.internal.connectors.iceberg;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.LoneCommit;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.naming.JobNames;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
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
  private static final Member PROCEDURE = Member.method("procedure");

  private IcebergProcedures() {}

  /** Returns the name of the procedure that a command calls, or null if it is no such call. */
  static @Nullable String calledBy(LogicalPlan command) {
    Object procedure = Scala.className(command).equals("Call") ? PROCEDURE.find(command) : null;
    return procedure == null ? null : nameOf(procedure.getClass().getName());
  }

  private static @Nullable String nameOf(String className) {
    Matcher matcher = CLASS.matcher(className);
    return matcher.matches() ? JobNames.normalize(matcher.group(1)) : null;
  }

  /** A commit by Iceberg's plain Java API is no work of Spark's, and makes no run. */
  static void committedAlone(Object event) {
    String procedure =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .map(frame -> nameOf(frame.getClassName()))
                        .filter(Objects::nonNull)
                        .reduce((inner, outer) -> outer))
            .orElse(null);
    if (procedure == null) {
      return;
    }
    SparkSession session = SparkSession.active();
    Commit commit = new Commit(event);
    Commits.expectReport(commit);
    findTable(commit, session);
    session
        .sparkContext()
        .listenerBus()
        .post(LoneCommit.of(session, procedure, context -> outputs(List.of(commit), context)));
  }

  static void findTable(Commit commit, SparkSession session) {
    Guard.run(
        "find the table of an Iceberg procedure",
        () ->
            commit.table =
                IcebergCatalog.lookUp(session, List.of(commit.tableName.split("\\.", -1))));
  }

  static List<Dataset> outputs(List<Commit> commits, Context context) {
    List<Dataset> outputs = new ArrayList<>();
    for (Commit commit : commits) {
      IcebergTable table = IcebergTable.behind(commit.table);
      if (table == null) {
        context.unknown("The catalog did not describe the Iceberg table " + commit.tableName);
      } else {
        outputs.add(Commits.applied(List.of(commit), table.dataset(context), table));
      }
    }
    Map<DatasetName, Dataset> byName = new LinkedHashMap<>();
    Measured.mergeInto(byName, outputs);
    return List.copyOf(byName.values());
  }
}
