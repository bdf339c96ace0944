package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.naming.JobNames;
import io.emberline.agent.internal.origin.Origin;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.facets.internal.StandardFacets;
import io.emberline.settings.internal.Redactor;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** Decides whether and when an action becomes a run, and under which name. */
final class ActionRuns {
  private static final int MAX_SQL_LENGTH = 100_000;

  private final Application application;
  private final RunOptions options;

  ActionRuns(Application application) {
    this.application = application;
    options = application.options;
  }

  /** Sends START as soon as the datasets are known, and it is certain that there will be a run. */
  void startIfReady(Action action) {
    SparkListenerSQLExecutionStart start = action.root.start;
    if (action.run != null
        || action.stream != null
        || action.isCommittedLater()
        || start == null
        || action.root.described == null) {
      return;
    }
    Execution writer = action.writer();
    if (writer == null && action.work.firstJob == null) {
      return;
    }
    Report planned = Settlement.planned(action, options);
    boolean awaitsName =
        writer != null && planned.outputs.isEmpty() && writer.sinks().get(0).isNamedLater();
    boolean mayNestWrite = writer == null && action.root.described.plan instanceof Command;
    if (!awaitsName && !mayNestWrite && isWanted(action, planned)) {
      action.run = newRun(action, start.time());
      action.run.start(planned);
    }
  }

  void end(Action action, Ending ending, long time, Report report) {
    if (action.run == null) {
      if (!isWanted(action, report) || didNothing(action, ending, report)) {
        return;
      }
      action.run = newRun(action, action.root.start != null ? action.root.start.time() : time);
    }
    action.run.addRunFacet(action.work.jobDetails(action::mask));
    SparkListenerSQLExecutionStart start = action.root.start;
    if (start != null) {
      action.run.addRunFacet(
          Origin.ofExecution(start.description(), start.details(), action.work.firstProperties())
              .facet(action::mask));
    }
    action.run.end(ending, time, report);
  }

  private boolean isWanted(Action action, Report report) {
    Execution.Described root = action.root.described;
    if (root == null) {
      return !action.root.isInternal && report.hasDatasets();
    }
    String rootClass =
        (root.physical != null ? root.query.optimizedPlan() : root.plan).getClass().getName();
    if (options.denies(rootClass)) {
      return false;
    }
    boolean writes = !report.outputs.isEmpty() || (action.writer() != null && action.metUnknown());
    boolean reads = !report.inputs.isEmpty() || action.metUnknown();
    return writes || (reads && (options.reportsReadOnly || options.allows(rootClass)));
  }

  /** As with {@code df.rdd}, or CREATE TABLE IF NOT EXISTS for a table that does. */
  private static boolean didNothing(Action action, Ending ending, Report report) {
    if (action.work.firstJob != null || !ending.succeeded() || !report.outputs.isEmpty()) {
      return false;
    }
    Execution writer = action.writer();
    return writer == null
        ? action.root.isLazy() && !"toLocalIterator".equals(action.root.name)
        : writer.sinks().get(0).isNamedLater() && !action.metUnknown();
  }

  private Run newRun(Action action, long startTime) {
    Execution writer = action.writer();
    Execution namer = writer != null ? writer : action.root;
    String suffix = writer == null ? null : writer.sinks().get(0).jobSuffix();
    Run run =
        Run.of(
            application,
            application.ownerOf(action.session),
            JobNames.normalize(commandName(namer.described)),
            suffix == null ? null : Redactor.PATTERNS.mask(suffix),
            startTime);
    run.addJobFacet(StandardFacets.jobType("BATCH", "SQL_JOB"));
    Execution.Described root = action.root.described;
    String sql = root == null ? null : root.survey.sql();
    if (sql != null) {
      run.addJobFacet(StandardFacets.sql(Ending.shortened(action.mask(sql), MAX_SQL_LENGTH)));
    }
    run.addRunFacet(
        application.facets.sparkProperties(root == null ? null : root.context.session()));
    if (action.root.start != null) {
      run.addRunFacet(ConnectClient.in(Executions.jobTags(action.root.start)));
    }
    return run;
  }

  private static String commandName(Execution.@Nullable Described described) {
    if (described == null) {
      return "unknown";
    }
    SparkPlan physical = described.physical;
    if (physical == null) {
      boolean isRunnable =
          described.plan instanceof org.apache.spark.sql.execution.command.RunnableCommand
              || described.plan
                  instanceof org.apache.spark.sql.execution.command.DataWritingCommand;
      return (isRunnable ? "Execute " : "") + described.plan.nodeName();
    }
    String name =
        (physical instanceof WholeStageCodegenExec
                ? ((WholeStageCodegenExec) physical).child()
                : physical)
            .nodeName();
    // A scan is named after its relation, whose identity hash would make a new job of every run.
    return name.indexOf('@') < 0 ? name : name.replaceAll("@\\p{XDigit}{1,8}\\b", "");
  }
}
