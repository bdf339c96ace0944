package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.guard.privacy.Secrets;
import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.input.capture.StreamStarted;
import io.emberline.agent.internal.input.log.files.LogReading;
import io.emberline.agent.internal.lineage.naming.DatasetNames;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.LineageSource;
import io.emberline.agent.internal.runs.RunLineage;
import io.emberline.agent.internal.runs.RunScope;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.internal.stores.rdds.RddJobLineage;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.internal.BoundedMap;
import io.emberline.settings.internal.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/** Says what the runs of a logged application read and wrote, as far as its log has it. */
public final class LoggedLineage implements LineageSource {
  private static final int REMEMBERED_CHECKPOINTS = 1_000;

  private final LoggedCatalog catalog;
  private final ProgressReports reports;
  private final Map<UUID, StreamOutline> streams = new HashMap<>();
  private final Map<Integer, List<Dataset>> checkpoints = new BoundedMap<>(REMEMBERED_CHECKPOINTS);

  /**
   * @param log starts another pass over the given kinds of event
   */
  public LoggedLineage(
      LoggedSettings logged, Settings settings, Function<Predicate<String>, LogReading> log) {
    catalog =
        new LoggedCatalog(logged, new DatasetNames(settings), new Secrets(settings, logged.all()));
    reports = new ProgressReports(log);
  }

  @Override
  public Secrets secrets() {
    return catalog.secrets;
  }

  @Override
  public RunLineage ofExecution(long rootId, RunScope scope) {
    return new LoggedAction(
        rootId, scope, catalog, new LoggedRdds(catalog, checkpoints), this::outlineOf);
  }

  @Override
  public @Nullable RunLineage ofJob(JobStarted job, RunScope scope) {
    catalog.secrets.learn(Scala.options(job.event().properties()));
    StageInfo stage = job.lastStage();
    if (stage == null || RddJobLineage.isPreparation(stage) || RddJobLineage.isOfSparkSql(stage)) {
      return null;
    }
    LoggedRdds rdds = new LoggedRdds(catalog, checkpoints);
    rdds.jobStarted(job);

    RDDInfo last = rdds.last();
    boolean saves =
        stage.details().contains(".SparkHadoopWriter$.")
            || Executions.calledMethod(stage.details()).contains(".saveAs");
    return last == null ? null : new LoggedJob(rdds, last, saves, scope);
  }

  @Override
  public Footprint streamStarted(StreamStarted stream, RunScope scope) {
    return outlineOf(stream.event().runId()).summary(scope.problems());
  }

  @Override
  public void streamEnded(UUID runId) {
    streams.remove(runId);
  }

  private StreamOutline outlineOf(UUID runId) {
    return streams.computeIfAbsent(
        runId, id -> new StreamOutline(reports.descriptionsOf(id), catalog));
  }
}
