package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.bus.Observation;
import io.emberline.agent.internal.bus.RunningQuery;
import io.emberline.agent.internal.bus.SessionSettings;
import io.emberline.agent.internal.connectors.BatchFrame;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.SinkOptions;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.StreamInputs;
import io.emberline.agent.internal.naming.DatasetNames;
import io.emberline.agent.internal.naming.JobNames;
import io.emberline.agent.internal.origin.Origin;
import io.emberline.agent.internal.plans.Survey;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Facet;
import io.emberline.facets.internal.StandardFacets;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.streaming.StreamingQueryListener;
import org.jspecify.annotations.Nullable;

/** One streaming query: a single run, to which each micro-batch adds its figures. */
final class StreamRun {
  private static final int MAX_DATASETS = 1_000;

  private final Application application;
  private final Owner owner;
  private final @Nullable String queryName;
  private final long startTime;
  private final Report totals = new Report();
  private final StreamInputs inputs = new StreamInputs();
  private @Nullable Run run;
  private @Nullable String suffix;
  private @Nullable Facet properties;
  private boolean metUnknown;
  private boolean knowsClient;
  private long lastEventTime;
  private long slowestBatchMillis = -1;

  StreamRun(
      Application application,
      Observation observation,
      StreamingQueryListener.QueryStartedEvent start) {
    this.application = application;
    owner = application.ownerOf(observation.note(SessionSettings.class));
    queryName = start.name();
    startTime = Instant.parse(start.timestamp()).toEpochMilli();
    lastEventTime = startTime;
    RunningQuery query = observation.note(RunningQuery.class);
    if (query != null) {
      totals.problems.run("read the query's plan", () -> describe(query));
    }
  }

  private void describe(RunningQuery query) {
    Context context =
        new Context(
            application.catalogue,
            application.spark,
            query.session(),
            totals.problems,
            totals.secrets);
    context.addNotes(List.of(inputs, SinkOptions.of(query.sinkOptions())));
    Survey survey = Survey.of(query.plan(), context);
    totals.addInputs(survey.inputs());
    for (Sink sink : survey.sinks()) {
      totals.addOutputs(sink.datasets());
      suffix = sink.jobSuffix();
    }
    metUnknown = context.metUnknown();
    properties = application.facets.sparkProperties(query.session());
    startIfWanted();
  }

  private void startIfWanted() {
    boolean isWanted =
        metUnknown
            || !totals.outputs.isEmpty()
            || (!totals.inputs.isEmpty() && application.options.reportsReadOnly);
    if (run != null || !isWanted) {
      return;
    }
    // The name comes from what a restart keeps: the query's own name, else its sink or its source.
    run =
        queryName != null
            ? Run.of(
                application,
                owner,
                "streaming_query." + JobNames.normalize(queryName),
                null,
                startTime)
            : Run.of(
                application,
                owner,
                "streaming_query",
                suffix != null ? suffix : firstInput(),
                startTime);
    run.addJobFacet(StandardFacets.streamingJobType(application.options.streamingInterval));
    run.addRunFacet(properties != null ? properties : application.facets.sparkProperties(null));
    run.start(totals);
  }

  private @Nullable String firstInput() {
    return totals.inputs.isEmpty() || inputs.hasUnnamed()
        ? null
        : DatasetNames.lastTwoParts(totals.inputs.keySet().iterator().next().name());
  }

  private void noteClient(Action batch) {
    if (run != null && batch.root.start != null && !knowsClient) {
      knowsClient = true;
      run.addRunFacet(ConnectClient.in(Executions.jobTags(batch.root.start)));
      run.addRunFacet(
          Origin.ofStream(batch.root.start.details(), batch.work.firstProperties())
              .facet(batch::mask));
    }
  }

  /** Returns what connectors must know of the query to read one of a batch's plans. */
  List<Object> notesFor(Action batch, Execution execution) {
    Execution.Described root = batch.root.described;
    if (root == null || execution.id == batch.rootId) {
      return List.of(inputs);
    }
    Supplier<Source> frame =
        () ->
            Source.kept(
                List.copyOf(root.survey.inputs()),
                Settlement.tracer(root, List.copyOf(totals.inputs.keySet()), application.options)
                    .trace(Plans.children(root.plan).get(0), null),
                root.plan.schema());
    return List.of(inputs, BatchFrame.of(root.plan.schema(), frame));
  }

  void batchEnded(Action batch, Report report, long time) {
    addBounded(totals.inputs, report.inputs.values());
    addBounded(totals.outputs, report.outputs.values());
    totals.problems.addAll(report.problems);
    if (totals.secrets.size() < MAX_DATASETS) {
      totals.secrets.addAll(report.secrets);
    }
    metUnknown |= batch.metUnknown();
    long millis = batch.root.start == null ? 0 : time - batch.root.start.time();
    // A failed batch is the last, and explains the ending better than a slow one.
    if (report.stages != null && (millis > slowestBatchMillis || !batch.root.hasSucceeded)) {
      slowestBatchMillis = millis;
      totals.stages = report.stages;
    }
    startIfWanted();
    noteClient(batch);
    if (run != null
        && batch.root.hasSucceeded
        && time - lastEventTime >= application.options.streamingInterval.toMillis()) {
      run.running(time, totals);
      lastEventTime = time;
      slowestBatchMillis = -1;
      totals.stages = null;
    }
  }

  private void addBounded(Map<DatasetName, Dataset> known, Collection<Dataset> more) {
    for (Dataset dataset : more) {
      if (known.size() < MAX_DATASETS || known.containsKey(dataset.name())) {
        Measured.mergeInto(known, List.of(dataset));
      } else {
        totals.problems.add(
            "The query has touched over " + MAX_DATASETS + " datasets; later ones are left out");
      }
    }
  }

  void end(Ending ending, long time) {
    application.actionEnded(ending.masked(text -> application.emitter.mask(text, totals.secrets)));
    if (run != null) {
      run.end(ending, time, totals);
    }
  }
}
