package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.lineage.naming.JobNames;
import io.emberline.agent.internal.lineage.naming.SavedModels;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.RunLineage;
import io.emberline.agent.internal.runs.RunScope;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.internal.stores.files.WrittenFiles;
import io.emberline.agent.spi.spark.Rdds;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.StageInfo;
import org.jspecify.annotations.Nullable;

/** What a job outside any SQL execution reads and writes. */
public final class RddJobLineage implements RunLineage {
  private static final Pattern PYTHONS_SAMPLING =
      Pattern.compile("(sortBy|sortByKey|zipWithIndex) at ");

  private final RDD<?> rdd;
  private final RddContext context;
  private final RunScope scope;
  private final long startMillis;
  private final RddInputs inputs;
  private final @Nullable HadoopOutput output;

  /** Set if Spark SQL runs the job for a frame that is becoming an RDD. It is then no run. */
  private final FrameFeeds.@Nullable Feed feed;

  private RddJobLineage(
      RDD<?> rdd, JobStarted job, boolean isFeed, RddContext context, RunScope scope) {
    this.rdd = rdd;
    this.context = context;
    this.scope = scope;
    startMillis = job.event().time();
    inputs = new RddInputs(List.of(rdd), context);
    RddInputs.rememberCheckpoints(rdd, context);
    output =
        scope.problems().attempt("find the output", () -> HadoopOutput.of(job.function(), context));
    List<Dataset> known = inputs.datasets();
    feed = isFeed ? new FrameFeeds.Feed(inputs.ids(), known) : null;
    if (feed != null) {
      context.origins().feeds.add(feed);
    }
  }

  /** Returns null for a job that lists files, infers a schema or draws a sort's sample. */
  public static @Nullable RunLineage of(JobStarted job, RddContext context, RunScope scope) {
    RDD<?> rdd = job.rdd();
    StageInfo last = job.lastStage();
    if (last == null || isPreparation(last) || (rdd != null && context.isInternal(rdd))) {
      return null;
    }
    boolean isFeed = StageInfos.shuffleId(last) != StageInfos.NONE || isOfSparkSql(last);
    if (rdd == null) {
      return isFeed ? null : new UnseenJob(scope);
    }
    return new RddJobLineage(rdd, job, isFeed, context, scope);
  }

  /**
   * Whether the job that ends in this stage only infers a schema, or samples or counts for a sort.
   */
  static boolean isPreparation(StageInfo last) {
    String called = Executions.calledMethod(last.details());
    return Executions.isSchemaInference(called)
        || last.details().contains(".DataSource.resolveRelation(") // by another library's source
        || PYTHONS_SAMPLING.matcher(last.name()).lookingAt()
        || called.contains("RDDFunctions.sortByKey")
        || called.endsWith("RDD.sortBy")
        || called.endsWith("RDD.zipWithIndex");
  }

  /** Whether Spark SQL, and not the user, started the job that ends in this stage. */
  static boolean isOfSparkSql(StageInfo last) {
    String called = Executions.calledMethod(last.details());
    return called.startsWith("org.apache.spark.sql.")
        && !called.contains(".DataFrameStatFunctions.");
  }

  @Override
  public @Nullable Footprint planned() {
    return scope.lookups().isIdle() ? summary(inputs.datasets(), outputs(null)) : null;
  }

  @Override
  public CompletableFuture<Footprint> settle(boolean hasSucceeded) {
    return scope.lookups().idle().thenCompose(idle -> measure(hasSucceeded));
  }

  private CompletableFuture<Footprint> measure(boolean hasSucceeded) {
    List<Dataset> read = new ArrayList<>(inputs.datasets());
    if (feed != null) {
      feed.inputs = List.copyOf(read);
      scope
          .problems()
          .run("measure the inputs", () -> feed.unreported.putAll(inputs.measureByLeaf(null)));
      return CompletableFuture.completedFuture(summary(List.of(), List.of()));
    }
    scope.problems().run("measure the inputs", () -> read.addAll(inputs.measure()));
    OptionalLong rows = OptionalLong.of(scope.totals().rowsWritten(id -> true));
    AtomicReference<Volume> written = new AtomicReference<>(Volume.ofRows(rows));
    HadoopOutput saved = output;
    if (saved != null && hasSucceeded) {
      // The tasks' byte counts take in checksum files, and nothing counts the files themselves.
      int parts = rdd.getNumPartitions();
      scope
          .lookups()
          .start(
              WrittenFiles.count(
                  saved.location,
                  () -> saved.conf,
                  startMillis,
                  parts,
                  files -> files.withRows(rows)),
              written::set);
    }
    return scope
        .lookups()
        .idle()
        .thenApply(idle -> summary(Dataset.merged(read), outputs(written.get())));
  }

  private List<Dataset> outputs(@Nullable Volume written) {
    return output == null
        ? List.of()
        : List.of(context.datasetAt(output.location).volume(written).build());
  }

  private Footprint summary(List<Dataset> read, List<Dataset> written) {
    Footprint.Effect effect = Footprint.Effect.NONE;
    if (feed != null) {
      return Footprint.of(Footprint.Effect.INTERNAL, "").build();
    } else if (!written.isEmpty()) {
      effect = Footprint.Effect.WRITES;
    } else if (!read.isEmpty() || context.hasUnnamed()) {
      effect = Footprint.Effect.READS;
    }
    String callSite = Rdds.callSite(rdd);
    return Footprint.of(effect, JobNames.normalize(RddNames.chain(rdd)))
        .inputs(SavedModels.fold(read, callSite))
        .outputs(SavedModels.fold(written, callSite))
        .build();
  }
}
