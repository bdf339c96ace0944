package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.guard.privacy.Secrets;
import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.input.capture.StreamStarted;
import io.emberline.agent.internal.input.log.files.LogReading;
import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.internal.lineage.naming.DatasetNames;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.LineageSource;
import io.emberline.agent.internal.runs.RunLineage;
import io.emberline.agent.internal.runs.RunScope;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.settings.internal.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Says what the runs of a logged application read and wrote, as far as its log has it. */
public final class LoggedLineage implements LineageSource {
  private static final int REMEMBERED_TABLES = 10_000;

  final LoggedSettings settings;
  final DatasetNames names;
  final List<Connector> connectors;
  final TableMemory memory = new TableMemory(REMEMBERED_TABLES);

  private final Secrets secrets;
  private final Function<LoggedContext, LoggedJobs> jobs;
  private final ProgressReports reports;
  private final Map<UUID, StreamOutline> streams = new HashMap<>();

  /**
   * @param log starts another pass over the given kinds of event
   */
  public LoggedLineage(
      LoggedSettings logged,
      Settings settings,
      List<Connector> connectors,
      Function<LoggedContext, LoggedJobs> jobs,
      Function<Predicate<String>, LogReading> log) {
    this.settings = logged;
    this.connectors = connectors;
    this.jobs = jobs;
    names = new DatasetNames(settings);
    secrets = new Secrets(settings, logged.all());
    reports = new ProgressReports(log);
  }

  /** Whether a frame of a stack is some store's own code. */
  public boolean isOwnFrame(String frame) {
    return connectors.stream().anyMatch(connector -> connector.ownsFrame(frame));
  }

  @Override
  public Secrets secrets() {
    return secrets;
  }

  @Override
  public RunLineage ofExecution(long rootId, RunScope scope) {
    LoggedContext context = new LoggedContext(this, scope);
    return new LoggedAction(rootId, context, jobs.apply(context));
  }

  @Override
  public @Nullable RunLineage ofJob(JobStarted job, RunScope scope) {
    secrets.learn(Scala.options(job.event().properties()));
    return jobs.apply(new LoggedContext(this, scope)).alone(job);
  }

  @Override
  public Footprint streamStarted(StreamStarted stream, RunScope scope) {
    return outlineOf(stream.event().runId(), new LoggedContext(this, scope))
        .summary(scope.problems());
  }

  @Override
  public void streamEnded(UUID runId) {
    streams.remove(runId);
  }

  StreamOutline outlineOf(UUID runId, LoggedContext context) {
    return streams.computeIfAbsent(
        runId, id -> new StreamOutline(reports.descriptionsOf(id), context));
  }
}
