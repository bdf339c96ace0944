package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.lineage.logged.LoggedContext;
import io.emberline.agent.internal.lineage.logged.LoggedJobs;
import io.emberline.agent.internal.lineage.logged.LoggedPlace;
import io.emberline.agent.internal.lineage.logged.UseTally;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.RunLineage;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.internal.stages.tasks.TaskTotals;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.BoundedMap;
import io.emberline.facets.internal.Loss;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/** The RDDs of one run's jobs, and the sources that they lead back to. */
public final class LoggedRdds implements LoggedJobs {
  private static final int REMEMBERED_CHECKPOINTS = 1_000;
  private static final int MANY_TASKS = 100;

  private final LoggedContext context;
  private final Map<Integer, List<Dataset>> checkpoints;
  private final Map<Integer, RDDInfo> byId = new HashMap<>();

  /** The RDD that the latest job computed. */
  private @Nullable RDDInfo last;

  private long tasks;

  private LoggedRdds(LoggedContext context, Map<Integer, List<Dataset>> checkpoints) {
    this.context = context;
    this.checkpoints = checkpoints;
  }

  /** The runs of one application share the inputs of the frames that it has checkpointed. */
  public static Function<LoggedContext, LoggedJobs> ofApplication() {
    Map<Integer, List<Dataset>> checkpoints = new BoundedMap<>(REMEMBERED_CHECKPOINTS);
    return context -> new LoggedRdds(context, checkpoints);
  }

  @Override
  public @Nullable RunLineage alone(JobStarted job) {
    StageInfo stage = job.lastStage();
    if (stage == null || RddJobLineage.isPreparation(stage) || RddJobLineage.isOfSparkSql(stage)) {
      return null;
    }
    started(job);
    boolean saves =
        stage.details().contains(".SparkHadoopWriter$.")
            || Executions.calledMethod(stage.details()).contains(".saveAs");
    return last == null ? null : new LoggedJob(this, last, saves, context.scope);
  }

  @Override
  public void started(JobStarted job) {
    for (StageInfo stage : StageInfos.of(job.event())) {
      tasks += stage.numTasks();
      StageInfos.rdds(stage).forEach(rdd -> byId.put(rdd.id(), rdd));
    }
    StageInfo result = job.lastStage();
    List<RDDInfo> lastFirst = result == null ? List.of() : StageInfos.rdds(result);
    last = lastFirst.isEmpty() ? last : lastFirst.get(0);
  }

  @Override
  public Footprint keptForStages(Footprint summary) {
    String master = context.setting("spark.master");
    boolean isLocal = master != null && master.matches("local(?:\\[.*)?");
    return summary.effect() == Footprint.Effect.NONE && tasks >= (isLocal ? MANY_TASKS : 1)
        ? summary.toBuilder().effect(Footprint.Effect.READS).build()
        : summary;
  }

  @Nullable RDDInfo find(int id) {
    return byId.get(id);
  }

  @Override
  public void checkpointed(List<Dataset> inputs) {
    if (last != null) {
      List<Dataset> bare = new ArrayList<>(inputs);
      bare.replaceAll(Dataset::withoutFigures);
      checkpoints.put(last.id(), bare);
    }
  }

  @Override
  public void addSources(int rddId, UseTally reads) {
    TaskTotals totals = context.scope.totals();
    Set<Integer> seen = new HashSet<>(Set.of(rddId));
    for (Deque<Integer> waiting = new ArrayDeque<>(seen); !waiting.isEmpty(); ) {
      int id = waiting.pop();
      RDDInfo rdd = byId.get(id);
      List<Dataset> kept = checkpoints.get(id);
      if (kept != null) {
        reads.add(LoggedUse.of(kept).build(), null);
      } else if (rdd != null && StageInfos.parentIds(rdd).isEmpty()) {
        reads.add(sourceOf(rdd), totals.computed(id) ? Volume.ofRows(totals.records(id)) : null);
      } else if (rdd != null) {
        StageInfos.parentIds(rdd).stream().filter(seen::add).forEach(waiting::push);
      }
    }
  }

  private LoggedUse sourceOf(RDDInfo leaf) {
    String method = StageInfos.scopeName(leaf);
    LoggedUse use =
        context.ask(new LoggedPlace(context, LoggedEndpoint.Kind.RDD, method, leaf.name()));
    String kind = leaf.name().matches("\\w+RDD") ? leaf.name() : "named RDD";
    return use != null ? use : LoggedUse.unknown(Loss.NO_LOGGED_RDD.of("a " + kind)).build();
  }
}
