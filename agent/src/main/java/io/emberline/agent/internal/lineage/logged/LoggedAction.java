package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.input.capture.ExecutionEnded;
import io.emberline.agent.internal.input.capture.ExecutionStarted;
import io.emberline.agent.internal.input.capture.ExecutionUpdate;
import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.input.capture.Snapshot;
import io.emberline.agent.internal.lineage.naming.JobNames;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.Footprint.Effect;
import io.emberline.agent.internal.runs.RunLineage;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.internal.Loss;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** The datasets of a root SQL execution and all inside it, from their logged plans and metrics. */
final class LoggedAction implements RunLineage {
  private final long rootId;
  private final LoggedContext context;
  private final LoggedJobs jobs;
  private final LoggedFigures figures;
  private final Map<Long, LoggedExecution> executions = new TreeMap<>();
  private @Nullable StreamOutline stream;
  private @Nullable String failure;
  private boolean ranJob;

  LoggedAction(long rootId, LoggedContext context, LoggedJobs jobs) {
    this.rootId = rootId;
    this.context = context;
    this.jobs = jobs;
    figures = new LoggedFigures(context.scope.totals());
  }

  @Override
  public void accept(Snapshot snapshot) {
    if (snapshot instanceof ExecutionStarted) {
      started((ExecutionStarted) snapshot);
    } else if (snapshot instanceof ExecutionUpdate) {
      updated(((ExecutionUpdate) snapshot).event());
    } else if (snapshot instanceof ExecutionEnded) {
      failure = ((ExecutionEnded) snapshot).loggedFailure();
    } else if (snapshot instanceof JobStarted) {
      ranJob = true;
      jobs.started((JobStarted) snapshot);
      // Spark redacts some credentials in its settings, but none in the properties of a job.
      context.registerSecrets(Scala.options(((JobStarted) snapshot).event().properties()));
    }
  }

  private void started(ExecutionStarted snapshot) {
    SparkListenerSQLExecutionStart start = snapshot.event();
    Map<String, String> changed = Scala.options(start.modifiedConfigs());
    context.application.settings.changed(changed);
    context.application.secrets().learnSession(changed);
    UUID streamRunId = snapshot.place().streamRunId();
    if (start.executionId() == rootId && streamRunId != null) {
      stream = context.application.outlineOf(streamRunId, context);
      // On Spark 4.3, a batch's own scan is also in the plans of a foreachBatch function.
      context.watchedFolders.addAll(stream.folders);
    }
    LoggedExecution execution = new LoggedExecution(start, snapshot.place().parentId(), context);
    executions.put(execution.id, execution);
    execution.planned(start.sparkPlanInfo(), start.physicalPlanDescription());
  }

  private void updated(SparkListenerEvent event) {
    if (event instanceof SparkListenerDriverAccumUpdates) {
      SparkListenerDriverAccumUpdates values = (SparkListenerDriverAccumUpdates) event;
      LoggedExecution execution = executions.get(values.executionId());
      figures.posted(values, execution == null ? Set.of() : execution.metricIds);
    } else if (event instanceof SparkListenerSQLAdaptiveExecutionUpdate) {
      SparkListenerSQLAdaptiveExecutionUpdate plan =
          (SparkListenerSQLAdaptiveExecutionUpdate) event;
      LoggedExecution execution = executions.get(plan.executionId());
      if (execution != null) {
        execution.planned(plan.sparkPlanInfo(), plan.physicalPlanDescription());
      }
    }
  }

  /** Nobody waits for a replayed START, so it goes out with the ending and names everything. */
  @Override
  public CompletableFuture<Footprint> settle(boolean hasSucceeded) {
    return CompletableFuture.completedFuture(footprint(hasSucceeded));
  }

  private Footprint footprint(boolean hasSucceeded) {
    LoggedExecution root = executions.get(rootId);
    if (root == null || !root.isPlanned) {
      return unplanned();
    }
    if (root.isInternal() || (stream != null && root.scansOnlyObjects())) {
      return Footprint.of(Effect.INTERNAL, "").build();
    }
    Footprint summary = summary(root, hasSucceeded);
    boolean isUsers = stream == null && !context.application.isOwnFrame(root.calledMethod);
    return isUsers ? jobs.keptForStages(summary) : summary;
  }

  /** Spark 4 logs a statement that does not compile, under an error of the class 42. */
  private Footprint unplanned() {
    if (failure != null && !ranJob && failure.contains("SQLSTATE: 42")) {
      return Footprint.of(Effect.INTERNAL, "").build();
    }
    context.scope.problems().add(Loss.NO_LOGGED_PLAN.of());
    return Footprint.of(ranJob || failure != null ? Effect.READS : Effect.NONE, "unknown").build();
  }

  private Footprint summary(LoggedExecution root, boolean hasSucceeded) {
    UseTally reads = reads();
    UseTally writes = new UseTally();
    List<LoggedStatement> statements = statements();
    for (LoggedStatement statement : statements) {
      if (ranJob || !hasSucceeded || !statement.outermost.needsJob()) {
        statement.addTo(reads, writes, figures, context.tables(), hasSucceeded);
      }
    }
    if (statements.isEmpty() && stream != null && stream.fileSink != null && ranJob) {
      writes.add(stream.fileSink, figures.ofFileWriter(executions.keySet()));
    } else if (statements.isEmpty() && root.strangeCommand != null && ranJob) {
      reads.add(LoggedUse.unknown(Loss.NO_LOGGED_CHANGE.of(root.strangeCommand)).build(), null);
    }
    // An iterator's jobs come after its end. Other executions without a job only made an RDD.
    if (!ranJob && hasSucceeded && writes.isEmpty() && !root.calledMethod.endsWith("Iterator")) {
      return Footprint.of(Effect.NONE, "").build();
    }
    if (root.calledMethod.endsWith("heckpoint")) {
      jobs.checkpointed(reads.datasets());
    }
    LoggedStatement namer = statements.isEmpty() ? null : statements.get(0);
    String command = JobNames.normalize(namer == null ? root.command : namer.command);
    return UseTally.summary(
            command, reads, writes, context.scope.problems(), hasSucceeded && stream == null)
        .jobSuffix(namer == null ? null : namer.jobSuffix())
        .build();
  }

  private UseTally reads() {
    // A sink may run the batch's own plan as an execution inside it, so each scan counts once.
    Map<Object, LoggedScan> scans = new LinkedHashMap<>();
    for (LoggedExecution execution : executions.values()) {
      if (!execution.isInternal()) {
        boolean mayScanBatch = stream != null && execution.id != rootId;
        execution.scans.forEach(
            (key, scan) -> {
              if (!scan.use.isBookkeeping() && !(mayScanBatch && scan.isOfRdd)) {
                scans.put(key, scan);
              }
            });
      }
    }
    UseTally reads = new UseTally();
    for (LoggedScan scan : scans.values()) {
      Integer rddId = scan.rddId;
      if (rddId != null) {
        jobs.addSources(rddId, reads);
      } else {
        reads.add(scan.use, scan.volume(figures));
      }
      if (scan.isRepeated && !scan.use.datasets().isEmpty()) {
        context.scope.problems().add(Loss.ROWS_READ_REPEATEDLY.of());
      }
    }
    return reads;
  }

  /** Groups the executions by the outermost write that each ran inside. */
  private List<LoggedStatement> statements() {
    List<LoggedStatement> statements = new ArrayList<>();
    Map<Long, LoggedStatement> byExecution = new HashMap<>();
    for (LoggedExecution execution : executions.values()) {
      LoggedStatement around = byExecution.get(execution.parentId);
      if (around != null) {
        around.add(execution);
        byExecution.put(execution.id, around);
        continue;
      }
      for (Map.Entry<LoggedNode, LoggedUse> write : execution.writes) {
        LoggedStatement statement = new LoggedStatement(write, execution);
        statements.add(statement);
        byExecution.put(execution.id, statement);
      }
    }
    return statements;
  }
}
