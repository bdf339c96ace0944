package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.capture.RunKey;
import io.emberline.agent.internal.lookups.LookupPool;
import io.emberline.agent.internal.stages.Cluster;
import io.emberline.facets.Facet;
import io.emberline.facets.internal.RunEvent;
import io.emberline.facets.internal.RunRef;
import io.emberline.facets.internal.StandardFacets;
import io.emberline.settings.internal.Settings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The application's own run, and what all runs below it share. */
final class Application {
  static final String QUEUE_OVERFLOW = "Spark's listener queue overflowed and dropped events";

  private static final Facet SQL_JOB = StandardFacets.jobType("BATCH", "SQL_JOB");
  private static final Facet RDD_JOB = StandardFacets.jobType("BATCH", "RDD_JOB");

  final LineageSource lineage;
  final LookupPool lookups;
  final Emitter emitter;
  final ConfiguredFacets facets;
  final RunOptions options;
  final Cluster cluster;
  final RunScope scope;

  /** Why events were last lost. */
  String causeOfLoss = QUEUE_OVERFLOW;

  private final ApplicationInfo info;
  private final JobScopes jobScopes;
  private final RunEvents events;
  private long lastActionMillis;
  private @Nullable Ending lastActionsFailure;
  private @Nullable Ending lastError;

  Application(
      ApplicationInfo info,
      Settings settings,
      LineageSource lineage,
      LookupPool lookups,
      Emitter emitter) {
    this.info = info;
    this.lineage = lineage;
    this.lookups = lookups;
    this.emitter = emitter;
    facets = new ConfiguredFacets(info, settings);
    options = new RunOptions(settings);
    cluster = new Cluster(info.conf(), info.startMillis());
    scope = new RunScope(lookups);
    jobScopes = new JobScopes(info, settings, options);
    events =
        new RunEvents(
            this, jobScopes.ofApplication, jobScopes.application, scope, info.startMillis());
    events.addJobFacet(StandardFacets.jobType("NONE", "APPLICATION"));
    events.addRunFacet(facets.sparkProperties(Map.of()));
  }

  void start() {
    events.start(nothing());
  }

  /** Gives a run its name and its id. */
  RunEvents eventsOf(Run run, RunSummary summary, long startMillis) {
    JobScope job = jobScopes.of(run.details.session());
    RunRef self =
        RunRef.of(
            info.runIds().apply(run.key, startMillis),
            job.namespace(),
            options.jobName(job.appName(), summary));
    RunEvents own = new RunEvents(this, job, self, run.scope, startMillis);
    own.addJobFacet(
        run.key.kind() == RunKey.Kind.STREAM
            ? StandardFacets.streamingJobType(options.streamingInterval)
            : run.key.kind() == RunKey.Kind.JOB ? RDD_JOB : SQL_JOB);
    own.addSql(summary.sql());
    own.addRunFacet(facets.sparkProperties(run.details.session()));
    own.addToStart(run.details.startFacets());
    return own;
  }

  /** A look-up may delay an action's ending, so the last is told by its time. */
  void actionEnded(Ending ending, long time) {
    if (ending.type() != RunEvent.Type.ABORT && time >= lastActionMillis) {
      lastActionMillis = time;
      lastActionsFailure = ending.succeeded() ? null : ending;
      lastError = lastActionsFailure;
    }
  }

  /** Notes an error that failed no action, in case the driver turns out to die of it. */
  void errorSeen(Ending error) {
    lastError = error;
  }

  /** Returns the error that the JVM saw last, in place of a failure that names none. */
  Ending explained(Ending death) {
    return death.type() == RunEvent.Type.FAIL && !death.hasStackTrace() && lastError != null
        ? lastError
        : death;
  }

  void end(long time, @Nullable Ending death) {
    Ending ending =
        death != null
            ? explained(death)
            : Objects.requireNonNullElse(lastActionsFailure, Ending.COMPLETE);
    report(ending, time);
  }

  /**
   * @param ending null for a RUNNING event
   */
  void report(@Nullable Ending ending, long time) {
    Facet usage = scope.problems().attempt("sum up the usage", () -> cluster.usage(time));
    events.report(ending, time, nothing(), usage == null ? List.of() : List.of(usage));
  }

  private static RunSummary nothing() {
    return RunSummary.of(RunSummary.Effect.NONE, "").build();
  }
}
