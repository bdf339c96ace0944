package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.bus.Observation;
import io.emberline.agent.internal.connectors.RddOrigins;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.Volume;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/** Follows the SQL executions of an application, and groups them into actions by their roots. */
final class Actions {
  private static final int REMEMBERED_ROOTS = 1_000;

  private final Application application;
  private final Scheduling scheduling;
  private final Streams streams;
  private final ActionRuns runs;
  private final Procedures procedures;
  private final Map<Long, Action> open = new LinkedHashMap<>();
  private final Map<Long, Action> byExecution = new HashMap<>();
  private final Set<Long> endedRoots = new LinkedHashSet<>();

  /** Python's iterators, which run a job for each partition after their execution has ended. */
  private final Set<Long> iterators = new LinkedHashSet<>();

  private final Set<QueryExecution> ranBefore = Collections.newSetFromMap(new WeakHashMap<>());

  Actions(Application application, Scheduling scheduling, Streams streams, Procedures procedures) {
    this.procedures = procedures;
    this.application = application;
    this.scheduling = scheduling;
    this.streams = streams;
    runs = new ActionRuns(application);
  }

  void started(Observation observation, SparkListenerSQLExecutionStart start) {
    abandonLost(start.time());
    Action action = actionOf(start.executionId(), observation.rootId());
    Execution execution = action.execution(start.executionId());
    execution.start = start;
    action.work.stages.sqlEvent(start);
    Execution parent = action.executions.getOrDefault(observation.parentId(), action.root);
    execution.isBehindScan = execution.id != action.rootId && parent.start == null;
    if (!Executions.isPlanned(start)) {
      return; // its end follows at once, and says whether it is an action at all
    }
    observe(action, execution, observation);
    runs.startIfReady(action);
  }

  void ended(Observation observation, SparkListenerSQLExecutionEnd end) {
    Action action = actionOf(end.executionId(), observation.rootId());
    Execution execution = action.execution(end.executionId());
    execution.name = Scala.orNull(end.executionName());
    if (execution.start != null
        && Executions.calledMethod(execution.start.details()).endsWith(".toPythonIterator")) {
      execution.name = "toLocalIterator";
      remember(iterators, execution.id);
    }
    // Spark 4 announces a statement that does not compile. It touched nothing.
    execution.isInternal |= "analyze".equals(execution.name);
    execution.hasSucceeded = end.executionFailure().isEmpty();
    observe(action, execution, observation);
    Execution.Described described = execution.described;
    if (described != null) {
      described.end();
      execution.isRerun = !(described.plan instanceof Command) && !ranBefore.add(described.query);
      if (execution.isCheckpoint() && execution.hasSucceeded) {
        action.problems.run("follow a checkpoint", () -> rememberCheckpoint(action, described));
      }
    }
    if (execution.start != null && Executions.isPlanned(execution.start) && end.qe() != null) {
      action.problems.run(
          "explain the shuffles", () -> action.work.stages.planExecuted(end.qe().executedPlan()));
    }
    if (execution.id == action.rootId) {
      finish(action, Ending.of(Scala.orNull(end.executionFailure())), end.time());
    }
  }

  private void observe(Action action, Execution execution, Observation observation) {
    QueryExecution query = observation.execution();
    if (execution.id == action.rootId && query != null && action.stream == null) {
      UUID streamRunId = Executions.streamRunId(query);
      action.stream = streamRunId == null ? null : streams.find(streamRunId);
    }
    action.observe(execution, observation);
  }

  private void rememberCheckpoint(Action action, Execution.Described described) {
    ColumnLineage lineage =
        Settlement.tracer(described, List.of(), application.options).trace(described.plan, null);
    application
        .catalogue
        .origins()
        .frameCheckpointed(
            Source.kept(List.copyOf(described.survey.inputs()), lineage, described.plan.schema()),
            described.plan.schema(),
            described.context.note(RddOrigins.Horizon.class).orElse(null),
            action.work.jobRdds);
  }

  /** Returns false if the job belongs to no execution, or to one that has ended. */
  boolean jobStarted(Observation observation, SparkListenerJobStart job) {
    String property =
        job.properties() == null ? null : job.properties().getProperty("spark.sql.execution.id");
    if (property == null) {
      return false;
    }
    long executionId = Long.parseLong(property);
    Action action = byExecution.get(executionId);
    if (action == null && iterators.contains(executionId)) {
      scheduling.jobStarted(null, observation, executionId);
      return true;
    }
    if (action == null) {
      long rootId =
          observation.rootId() == Observation.NO_EXECUTION ? executionId : observation.rootId();
      if (endedRoots.contains(rootId) || isLongPast(rootId)) {
        return false;
      }
      action = actionOf(executionId, rootId); // a job of its planning comes before its start
    }
    scheduling.jobStarted(action.work, observation, executionId);
    runs.startIfReady(action);
    return true;
  }

  private static void remember(Set<Long> ids, long id) {
    ids.add(id);
    if (ids.size() > REMEMBERED_ROOTS) {
      ids.remove(ids.iterator().next());
    }
  }

  private boolean isLongPast(long rootId) {
    return endedRoots.size() == REMEMBERED_ROOTS
        && rootId < endedRoots.iterator().next()
        && !open.containsKey(rootId)
        && SQLExecution.getQueryExecution(rootId) == null;
  }

  void sqlEvent(long executionId, SparkListenerEvent event) {
    Action action = byExecution.get(executionId);
    if (action != null) {
      action.work.stages.sqlEvent(event);
    }
  }

  void filesWritten(long executionId, Volume volume) {
    Action action = byExecution.get(executionId);
    if (action != null) {
      action.execution(executionId).fileWrites.add(volume);
    }
  }

  private Action actionOf(long executionId, long namedRoot) {
    Action action = byExecution.get(executionId);
    if (action == null) {
      long rootId =
          namedRoot == Observation.NO_EXECUTION || endedRoots.contains(namedRoot)
              ? executionId
              : namedRoot;
      action = open.computeIfAbsent(rootId, id -> new Action(id, application, scheduling.begin()));
      action.execution(executionId);
      byExecution.put(executionId, action);
      byExecution.put(rootId, action);
    }
    return action;
  }

  private void finish(Action action, Ending ending, long time) {
    open.remove(action.rootId);
    byExecution.keySet().removeAll(action.executions.keySet());
    remember(endedRoots, action.rootId);
    long start = action.root.start == null ? time : action.root.start.time();
    scheduling.finish(action.work, start, time, action.problems);
    Report report = Settlement.settled(action, application.options);
    report.addStages(action.work, ending, action::mask);
    // Without a start, a success means that the start was dropped.
    if (action.work.hasLostEvents || (action.root.start == null && ending.succeeded())) {
      report.distrustTasks();
    }
    if (!ending.succeeded()) {
      report.claimNothing();
    }
    if (action.stream != null) {
      action.stream.batchEnded(action, report, time);
    } else if (action.isCommittedLater() && ending.succeeded()) {
      procedures.filesWritten(
          report, action.root.start == null ? time : action.root.start.time(), time);
    } else {
      if (action.isCommittedLater()) {
        procedures.failed(report);
      }
      if (!action.root.isInternal) {
        application.actionEnded(ending.masked(action::mask));
      }
      runs.end(action, ending, time, report);
    }
  }

  /** Ends the actions whose end Spark dropped: it would have come before anything posted since. */
  private void abandonLost(long now) {
    for (Action action : open.isEmpty() ? List.<Action>of() : List.copyOf(open.values())) {
      if (now > action.goneSince) {
        finish(action, Ending.ABORT, now);
      } else if (action.work.hasLostEvents
          && SQLExecution.getQueryExecution(action.rootId) == null) {
        action.goneSince = Math.min(action.goneSince, System.currentTimeMillis());
      }
    }
  }

  void abortAll(long time) {
    for (Action action : List.copyOf(open.values())) {
      Guard.run("end an open run", () -> finish(action, Ending.ABORT, time));
    }
  }
}
