package io.emberline.agent.internal.lineage.plans;

import io.emberline.agent.internal.guard.privacy.HadoopSecrets;
import io.emberline.agent.internal.guard.privacy.Secrets;
import io.emberline.agent.internal.input.capture.CommitMade;
import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.input.capture.StreamStarted;
import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.internal.lineage.naming.JobNames;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.LineageSource;
import io.emberline.agent.internal.runs.RunLineage;
import io.emberline.agent.internal.runs.RunScope;
import io.emberline.agent.internal.stores.rdds.RddJobLineage;
import io.emberline.agent.internal.stores.rdds.RddOrigins;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.facets.Dataset;
import io.emberline.settings.internal.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** Finds what runs read and write in the plans and RDDs of a running application. */
public final class LiveLineage implements LineageSource {
  private final SharedLineage application;
  private final HadoopSecrets hadoop;

  public LiveLineage(
      SparkContext spark,
      Settings settings,
      List<Connector> connectors,
      TableMemory memory,
      RddOrigins origins) {
    application = new SharedLineage(spark, settings, connectors, memory, origins);
    hadoop = new HadoopSecrets(spark.hadoopConfiguration(), application.secrets);
  }

  @Override
  public Secrets secrets() {
    return application.secrets;
  }

  @Override
  public RunLineage ofExecution(long rootId, RunScope scope) {
    hadoop.runStarted();
    return new ActionLineage(rootId, application, scope);
  }

  @Override
  public @Nullable RunLineage ofJob(JobStarted job, RunScope scope) {
    hadoop.runStarted();
    return RddJobLineage.of(job, new PlanContext(application, scope, null), scope);
  }

  public Function<RunScope, RunLineage> ofCommit(CommitMade made) {
    application.secrets.learnSession(made.session());
    return scope -> new CommitLineage(made, application, scope);
  }

  @Override
  public @Nullable Footprint streamStarted(StreamStarted start, RunScope scope) {
    application.secrets.learnSession(start.session());
    StreamSources sources = new StreamSources();
    application.streams.put(start.event().runId(), sources);
    StreamStarted.Query query = start.query();
    if (query == null) {
      return null;
    }
    PlanContext context = new PlanContext(application, scope, query.session());
    context.registerSecrets(query.sinkOptions());
    context.writesStreamWith(query.sinkOptions());
    LogicalPlanScan plan = LogicalPlanScan.of(query.plan(), context);
    plan.leaves().forEach(leaf -> sources.add(leaf, context));
    List<Dataset> inputs = plan.inputs();
    List<Dataset> outputs = new ArrayList<>();
    String suffix = null;
    for (WriteTarget target : plan.targets()) {
      target.datasets().forEach(dataset -> outputs.add(target.completion().apply(dataset)));
      suffix = target.jobSuffix();
    }
    if (suffix == null && !plan.hasSourceNamedLater()) {
      suffix = JobNames.ofDatasets(inputs);
    }
    Footprint.Effect effect =
        !outputs.isEmpty() || context.hasUnnamed()
            ? Footprint.Effect.WRITES
            : inputs.isEmpty() ? Footprint.Effect.NONE : Footprint.Effect.READS;
    return Footprint.of(effect, "").jobSuffix(suffix).inputs(inputs).outputs(outputs).build();
  }

  @Override
  public void streamEnded(UUID runId) {
    application.streams.remove(runId);
  }
}
