package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.input.capture.ExecutionEnded;
import io.emberline.agent.internal.input.capture.ExecutionPlace;
import io.emberline.agent.internal.input.capture.ExecutionStarted;
import io.emberline.agent.internal.input.capture.ExecutionUpdate;
import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.input.capture.RunKey;
import io.emberline.agent.internal.input.capture.Snapshot;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.internal.BoundedMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.scheduler.SparkListenerEvent;

/** Groups SQL executions into runs by their roots, in whatever order they are heard of. */
final class SqlActions {
  private static final int REMEMBERED_ROOTS = 1_000;

  private final ApplicationRun application;
  private final OpenRuns runs;
  private final Map<Long, Run> byExecution = new HashMap<>();

  /** For each root that has ended, whether jobs may still come that are its work. */
  private final Map<Long, Boolean> endedRoots = new BoundedMap<>(REMEMBERED_ROOTS);

  private final Set<Long> iterators = new HashSet<>(0);
  private long newestForgottenRoot = Snapshot.NO_EXECUTION;

  SqlActions(ApplicationRun application, OpenRuns runs) {
    this.application = application;
    this.runs = runs;
  }

  void started(ExecutionStarted start) {
    Run run = runOf(start.place());
    if (isRoot(run, start.place())) {
      run.provenance.executionStarted(start.event());
      // Python's iterator runs a job for each partition, after its execution has ended.
      if (Executions.calledMethod(start.event().details()).endsWith(".toPythonIterator")) {
        iterators.add(start.place().id());
      }
    }
    tellStages(run, start.event());
    runs.tell(run, start);
    run.startIfReady();
    if (!run.scope.lookups().isIdle()) {
      runs.guarded("start a run", run.scope.lookups().idle().thenRun(run::startIfReady));
    }
  }

  void updated(ExecutionUpdate update) {
    Run run = byExecution.get(update.executionId());
    if (run != null) {
      tellStages(run, update.event());
      runs.tell(run, update);
    }
  }

  void ended(ExecutionEnded end) {
    Run run = runOf(end.place());
    runs.tell(run, end);
    if (isRoot(run, end.place())) {
      Throwable failure = Scala.orNull(end.event().executionFailure());
      end(
          run,
          failure != null ? Ending.of(failure) : Ending.ofText(end.loggedFailure()),
          end.event().time());
    }
  }

  /** Returns false if the job belongs to no execution, or to one that has ended. */
  boolean jobStarted(JobStarted job) {
    long id = job.executionId();
    if (id == Snapshot.NO_EXECUTION) {
      return false;
    }
    Run run = byExecution.get(id);
    if (run == null && Boolean.TRUE.equals(endedRoots.get(id))) {
      return true;
    }
    if (run == null && hasEnded(job.rootId())) {
      return false;
    }
    // A job of an execution's planning comes before its start.
    runs.jobStarted(run != null ? run : runOf(id, job.rootId()), job);
    return true;
  }

  void end(Run run, Ending ending, long time) {
    long rootId = (Long) run.key.id();
    byExecution.values().removeIf(run::equals);
    if (endedRoots.size() == REMEMBERED_ROOTS) {
      newestForgottenRoot = Math.max(newestForgottenRoot, endedRoots.keySet().iterator().next());
    }
    endedRoots.put(rootId, iterators.remove(rootId));
    runs.end(run, ending, time);
  }

  private boolean hasEnded(long rootId) {
    return endedRoots.containsKey(rootId)
        || (rootId <= newestForgottenRoot && !byExecution.containsKey(rootId));
  }

  private static boolean isRoot(Run run, ExecutionPlace place) {
    return run.key.id().equals(place.id());
  }

  private Run runOf(ExecutionPlace place) {
    Run run = runOf(place.id(), place.rootId());
    if (isRoot(run, place)) {
      run.provenance.inSession(place.session());
      UUID streamRunId = place.streamRunId();
      Run query = streamRunId == null ? null : runs.find(RunKey.stream(streamRunId));
      if (query != null) {
        run.stream = (StreamTotals) query.lineage;
      }
    }
    return run;
  }

  private Run runOf(long executionId, long namedRoot) {
    Run run = byExecution.get(executionId);
    if (run == null) {
      boolean isOwnRoot = namedRoot == Snapshot.NO_EXECUTION || endedRoots.containsKey(namedRoot);
      long rootId = isOwnRoot ? executionId : namedRoot;
      run = byExecution.get(rootId);
      if (run == null) {
        RunScope scope = new RunScope(application.lookups);
        run =
            runs.open(
                RunKey.execution(rootId), scope, application.lineage.ofExecution(rootId, scope));
        byExecution.put(rootId, run);
      }
      byExecution.put(executionId, run);
    }
    return run;
  }

  private static void tellStages(Run run, SparkListenerEvent event) {
    run.scope.problems().run("follow the stages", () -> run.stages().sqlEvent(event));
  }
}
