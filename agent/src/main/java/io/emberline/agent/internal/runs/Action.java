package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.bus.Observation;
import io.emberline.agent.internal.bus.SessionSettings;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.internal.spark.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** A root SQL execution with everything nested in it, gathered in whatever order it is heard of. */
final class Action {
  final long rootId;
  final Work work;
  final Problems problems = new Problems();
  final Set<String> secrets = new HashSet<>(0);
  final Map<Long, Execution> executions = new TreeMap<>();
  final Execution root;
  @Nullable SessionSettings session;
  @Nullable Run run;

  /** Set if the action is a micro-batch, which has no run of its own. */
  @Nullable StreamRun stream;

  boolean isHeardLive = true;

  /** When the root was first seen to be gone although its end had not come. */
  long goneSince = Long.MAX_VALUE;

  private final Application application;
  private boolean lookFailed;

  Action(long rootId, Application application, Work work) {
    this.rootId = rootId;
    this.application = application;
    this.work = work;
    root = execution(rootId);
  }

  Execution execution(long id) {
    return executions.computeIfAbsent(id, Execution::new);
  }

  @Nullable Execution parentOf(Execution execution) {
    return execution.id == rootId ? null : executions.getOrDefault(execution.parentId, root);
  }

  /** Takes in what was seen at an execution's start or end, and reads its plan if that is new. */
  void observe(Execution execution, Observation observation) {
    isHeardLive &= observation.isLive();
    if (observation.parentId() != Observation.NO_EXECUTION) {
      execution.parentId = observation.parentId();
    }
    if (execution.id == rootId && session == null) {
      session = observation.note(SessionSettings.class);
    }
    Throwable failure = observation.note(Throwable.class);
    if (failure != null) {
      problems.add("look at the statement", failure);
      lookFailed = true;
    }
    QueryExecution query = observation.execution();
    if (execution.described != null) {
      execution.described.context.addNotes(observation.notes());
    } else {
      execution.notes.addAll(observation.notes());
      if (query != null && !execution.isInternal) {
        problems.run("read the plan", () -> describe(execution, query));
      }
    }
  }

  private void describe(Execution execution, QueryExecution query) {
    SparkListenerSQLExecutionStart start = execution.start;
    boolean isPlanned = start != null && Executions.isPlanned(start);
    LogicalPlan plan = isPlanned ? query.commandExecuted() : query.logical();
    Execution parent = parentOf(execution);
    execution.isInternal = (parent != null && parent.isInternal) || isInternal(plan, start);
    if (execution.isInternal) {
      return;
    }
    Context context =
        new Context(
            application.catalogue, application.spark, Plans.session(query), problems, secrets);
    context.addNotes(execution.notes);
    if (stream != null) {
      context.addNotes(stream.notesFor(this, execution));
    }
    execution.described =
        new Execution.Described(query, plan, isPlanned ? query.executedPlan() : null, context);
    if (execution.described.survey.splitsRows()) {
      work.totals.keepPartitions();
    }
  }

  private boolean isInternal(LogicalPlan plan, @Nullable SparkListenerSQLExecutionStart start) {
    String called = start == null ? "" : Executions.calledMethod(start.details());
    if (called.contains(".DataFrameReader.") || called.contains(".DataStreamReader.")) {
      return true; // schema inference
    }
    for (Connector connector : application.catalogue.connectors()) {
      if (connector.isInternal(
          plan, start == null || start.details() == null ? "" : start.details())) {
        return true;
      }
    }
    return false;
  }

  /** Returns the executions that are the user's work and whose plans are known, outermost first. */
  List<Execution> described() {
    List<Execution> described = new ArrayList<>(executions.size());
    for (Execution execution : executions.values()) {
      if (execution.described != null) {
        described.add(execution);
      }
    }
    return described;
  }

  /** Returns the outermost execution that writes, which names the job. */
  @Nullable Execution writer() {
    for (Execution execution : executions.values()) {
      if (!execution.sinks().isEmpty()) {
        return execution;
      }
    }
    return null;
  }

  boolean isCommittedLater() {
    return !root.sinks().isEmpty() && root.sinks().get(0).isCommittedLater();
  }

  boolean metUnknown() {
    for (Execution execution : executions.values()) {
      if (execution.described != null && execution.described.context.metUnknown()) {
        return true;
      }
    }
    return lookFailed;
  }

  String mask(String text) {
    return application.emitter.mask(text, secrets);
  }
}
