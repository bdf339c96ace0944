package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.bus.SessionSettings;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.LoneCommit;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.StandardFacets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Joins the executions that write a procedure's files, and its later commit, into one run. */
final class Procedures {
  private static final int MAX_WAITING = 100;

  private final Application application;
  private final Map<DatasetName, Uncommitted> waiting = new LinkedHashMap<>();

  private static final class Uncommitted {
    final Report report = new Report();
    long startTime = Long.MAX_VALUE;
    long slowestMillis = -1;
  }

  Procedures(Application application) {
    this.application = application;
  }

  void filesWritten(Report part, long startTime, long endTime) {
    for (DatasetName table : part.outputs.keySet()) {
      Uncommitted work = waiting.computeIfAbsent(table, name -> new Uncommitted());
      work.report.addInputs(part.inputs.values());
      work.report.addOutputs(part.outputs.values());
      work.report.problems.addAll(part.problems);
      work.startTime = Math.min(work.startTime, startTime);
      if (endTime - startTime > work.slowestMillis) {
        work.slowestMillis = endTime - startTime;
        work.report.stages = part.stages;
      }
    }
    if (waiting.size() > MAX_WAITING) {
      waiting.remove(waiting.keySet().iterator().next());
    }
  }

  /** A part that fails has a run of its own, and its procedure commits nothing. */
  void failed(Report part) {
    waiting.keySet().removeAll(part.outputs.keySet());
  }

  void committed(LoneCommit commit, @Nullable SessionSettings session) {
    Report made = new Report();
    Context context =
        new Context(
            application.catalogue,
            application.spark,
            commit.session(),
            made.problems,
            made.secrets);
    made.problems.run(
        "describe the commit", () -> made.addOutputs(commit.outputs().apply(context)));
    long startTime = commit.time();
    for (DatasetName table : List.copyOf(made.outputs.keySet())) {
      Uncommitted work = waiting.remove(table);
      if (work != null) {
        made.addInputs(work.report.inputs.values());
        made.addOutputs(work.report.outputs.values());
        made.problems.addAll(work.report.problems);
        made.stages = work.report.stages;
        startTime = Math.min(startTime, work.startTime);
      }
    }
    Run run =
        Run.of(application, application.ownerOf(session), "call", commit.procedure(), startTime);
    run.addJobFacet(StandardFacets.jobType("BATCH", "SQL_JOB"));
    run.addRunFacet(application.facets.sparkProperties(commit.session()));
    run.end(Ending.COMPLETE, commit.time(), made);
  }
}
