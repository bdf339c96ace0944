package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.input.capture.RunKey;
import io.emberline.agent.internal.stages.RunFacts;
import io.emberline.agent.internal.stages.StageRecorder;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.stages.StageReport;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The life of a SQL action, an RDD job, a streaming query or a detached commit. It moves through
 * the states in order, and may skip STARTED: START then goes out just before the ending.
 */
final class Run {

  enum State {
    /** It is not yet certain which datasets it touches, or that it is a run at all. */
    PENDING,
    /** START has been sent. */
    STARTED,
    /** Spark has ended it, and its ending waits for answers. */
    AWAITING_LOOKUPS,
    ENDED
  }

  final RunKey key;
  final RunScope scope;
  final RunLineage lineage;
  final RunDetails details = new RunDetails();

  /** Set for a micro-batch, which is a part of its query's run. */
  @Nullable StreamTotals stream;

  private final Application application;
  private State state = State.PENDING;
  private @Nullable RunEvents events;
  private @Nullable StageRecorder stages;
  private @Nullable String lostEvents;

  Run(RunKey key, RunScope scope, RunLineage lineage, Application application) {
    this.key = key;
    this.scope = scope;
    this.lineage = lineage;
    this.application = application;
  }

  StageRecorder stages() {
    if (stages == null) {
      stages = application.cluster.newRecorder();
    }
    return stages;
  }

  void eventsLost(String cause) {
    if (key.kind() != RunKey.Kind.STREAM) { // its batches answer for themselves
      lostEvents = cause;
    }
  }

  /** Sends START as soon as the datasets are known, and it is certain that there will be a run. */
  void startIfReady() {
    Long startMillis = details.startMillis();
    if (state != State.PENDING || stream != null || startMillis == null) {
      return;
    }
    RunSummary planned = scope.problems().attempt("describe the run", lineage::planned);
    if (planned != null && application.options.wants(key, planned)) {
      events = application.eventsOf(this, planned, startMillis);
      events.start(planned);
      state = State.STARTED;
    }
  }

  /** Sends the totals so far, if START has been sent. */
  void running(long time, RunSummary totals) {
    if (state == State.STARTED && events != null) {
      events.report(null, time, totals, details.endingFacets(this::mask));
    }
  }

  /** Ends the run, and gives its result when that is known. */
  void finish(Ending ending, long time, Consumer<RunResult> then) {
    state = State.AWAITING_LOOKUPS;
    long start = Objects.requireNonNullElse(details.startMillis(), time);
    if (!ending.succeeded()) { // a finding may quote the error
      scope.problems().run("read the settings", application.lineage.secrets()::catchUp);
    }
    if (stages != null) {
      scope.problems().run("sum up the stages", () -> stages().stop(start, time));
    }
    // Without a start, a success means that the start was dropped.
    if (details.startMillis() == null && ending.succeeded()) {
      eventsLost(application.causeOfLoss);
    }
    Consumer<RunSummary> settled =
        summary -> {
          if (state != State.ENDED) {
            state = State.ENDED;
            then.accept(RunResult.of(this, ending, start, time, complete(summary, ending)));
          }
        };
    try {
      lineage.settle(ending.succeeded(), settled);
    } catch (Throwable e) {
      scope.problems().add("describe the run", e);
      settled.accept(RunSummary.of(RunSummary.Effect.READS, "unknown").build());
    }
  }

  /** Sends the ending, and START if that has not been sent; or nothing, if this is no run. */
  void publish(RunResult result) {
    publish(result, result.ending());
  }

  /**
   * Sends what is known of a run whose end will not be heard of. Like an aborted one, it claims no
   * figures.
   */
  void leaveOpen(long time) {
    finish(Ending.ABORT, time, result -> publish(result, null));
  }

  private void publish(RunResult result, @Nullable Ending ending) {
    if (events == null && application.options.wants(key, result.summary())) {
      events = application.eventsOf(this, result.summary(), result.startMillis());
      events.start(result.summary());
    }
    if (events != null) {
      events.report(ending, result.endMillis(), result.summary(), details.endingFacets(this::mask));
    }
  }

  /** For text that is cut before it reaches the exit, where half a secret would pass. */
  private String mask(String text) {
    return application.lineage.secrets().message(text);
  }

  /** Keeps only what is true of the run, given how it ended, and adds its stages. */
  private RunSummary complete(RunSummary measured, Ending ending) {
    RunSummary summary = measured;
    if (!ending.succeeded() && key.kind() != RunKey.Kind.STREAM) { // earlier batches did commit
      summary = summary.map(Dataset::withoutFigures, RunSummary::unwritten);
    }
    if (lostEvents != null) {
      scope.problems().add(lostEvents + ", so statistics are left out");
      UnaryOperator<Dataset> distrust = dataset -> dataset.withVolume(Volume.UNMEASURED);
      return summary.map(distrust, distrust);
    }
    if (stages == null || summary.effect() == RunSummary.Effect.INTERNAL) {
      return summary;
    }
    RunFacts facts =
        RunFacts.of(
            summary.inputs(),
            summary.outputs(),
            ending.succeeded(),
            details.place(),
            application.lineage.secrets()::error);
    StageReport report =
        scope.problems().attempt("sum up the stages", () -> stages().report(facts));
    return summary.toBuilder().stages(report).build();
  }
}
