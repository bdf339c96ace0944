package io.emberline.agent.internal.lineage.plans;

import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.internal.lineage.scans.ScanMeasurer;
import io.emberline.agent.internal.runs.RunScope;
import io.emberline.agent.internal.stages.tasks.TaskTotals;
import io.emberline.agent.internal.stores.rdds.RddContext;
import io.emberline.agent.internal.stores.rdds.RddInputs;
import io.emberline.agent.internal.stores.rdds.RddOrigins;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.Endpoints;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.ResolvedDataset;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Rdds;
import io.emberline.facets.Dataset;
import io.emberline.facets.internal.Loss;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.execution.ExternalRDD;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Takes the nodes of one execution's plans, or of one job's RDDs, to the connectors. */
final class PlanContext extends SessionContext implements RddContext, ScanMeasurer.Sources {
  private final IdentityHashMap<Object, ReadSource> sources = new IdentityHashMap<>(4);
  private final DatabaseQueries queries = new DatabaseQueries(this, sources::clear);
  private Map<String, String> streamOptions = Map.of();
  private long startMillis = System.currentTimeMillis();
  private @Nullable StreamSources stream;
  private Function<LogicalRDD, @Nullable ReadSource> batchFrame = leaf -> null;

  PlanContext(SharedLineage application, RunScope scope, @Nullable SparkSession session) {
    super(application, scope, session);
  }

  void startedAt(long millis) {
    startMillis = millis;
  }

  @Override
  public long startMillis() {
    return startMillis;
  }

  /** Gives the options of {@code writeStream}, which the query's plan does not hold. */
  void writesStreamWith(Map<String, String> options) {
    streamOptions = options;
  }

  /**
   * Says that the plan belongs to a micro-batch.
   *
   * @param frame recognises the frame that {@code foreachBatch} hands to the user's function
   */
  void inBatchOf(StreamSources query, Function<LogicalRDD, @Nullable ReadSource> frame) {
    stream = query;
    batchFrame = frame;
  }

  /** Describes a leaf, once however often the plans of this execution hold it. */
  @Override
  public ReadSource of(LogicalPlan leaf) {
    Object key = leaf instanceof LogicalRelation ? ((LogicalRelation) leaf).relation() : leaf;
    ReadSource source = sources.get(key);
    if (source == null) {
      source = describe(leaf);
      sources.put(key, source);
    }
    return source;
  }

  @Override
  public @Nullable ReadSource ofRelation(Object relation) {
    return sources.get(relation);
  }

  @Override
  public ReadSource sourceOf(RDD<?> leaf) {
    ReadSource source = sources.get(leaf);
    if (source == null) {
      source =
          read(PlanEndpoint.of(PlanEndpoint.Kind.RDD, leaf).isStreaming(stream != null).build());
      sources.put(leaf, source);
    }
    return source;
  }

  @Override
  public ReadSource read(PlanEndpoint endpoint) {
    registerSecrets(endpoint.options());
    ReadSource source = ask("source", endpoint.connector(), one -> one.read(endpoint, this));
    if (source == null) {
      unnamed(Loss.UNKNOWN_SOURCE.of(endpoint.className()));
      return ReadSource.NONE;
    }
    if (source.lineage() == null && endpoint.kind() != PlanEndpoint.Kind.RDD) {
      remember(endpoint, source.datasets());
    }
    return source;
  }

  @Override
  public WriteTarget write(PlanEndpoint given) {
    PlanEndpoint.Builder builder = given.toBuilder().isWrite(true);
    if (given.isStreaming() && given.options().isEmpty()) {
      builder.withOptions(streamOptions);
    }
    PlanEndpoint endpoint = builder.build();
    registerSecrets(endpoint.options());
    WriteTarget target = ask("sink", endpoint.connector(), one -> one.write(endpoint, this));
    if (target == null) {
      unnamed(Loss.UNKNOWN_SINK.of(endpoint.className()));
      return WriteTarget.NONE;
    }
    if (endpoint.kind() == PlanEndpoint.Kind.TABLE) {
      remember(endpoint, target.datasets());
    }
    return target;
  }

  /** Describes a command. Null, without complaint, for one that no connector takes for a write. */
  @Nullable WriteTarget command(LogicalPlan command) {
    return ask("sink", command, one -> one.command(command, this));
  }

  @Override
  public ReadSource query(
      String sql, String dialect, StructType result, Function<String, ResolvedDataset> naming) {
    return queries.read(sql, dialect, result, naming);
  }

  @Override
  public RddOrigins origins() {
    return application.origins;
  }

  @Override
  public TaskTotals totals() {
    return scope.totals();
  }

  @Override
  public Dataset described(Dataset dataset) {
    Dataset known = application.memory.descriptionOf(dataset.name());
    return known == null ? dataset : dataset.mergedWith(known);
  }

  @Override
  public boolean isInternal(RDD<?> rdd) {
    String callSite = Rdds.callSite(rdd);
    return ask("source", rdd, one -> one.isInternal(rdd, callSite) ? true : null) != null;
  }

  boolean isInternal(LogicalPlan plan, String callSite) {
    return ask("plan", plan, one -> one.isInternal(plan, callSite) ? true : null) != null;
  }

  @Override
  public boolean hasUnnamed() {
    return metUnnamed() || queries.hasUnanswered();
  }

  private ReadSource describe(LogicalPlan leaf) {
    if (leaf instanceof LogicalRDD) {
      ReadSource known = batchFrame.apply((LogicalRDD) leaf);
      RDD<?> rdd = ((LogicalRDD) leaf).rdd();
      known = known != null ? known : application.origins.ofFrame(rdd, leaf.schema());
      if (known == null) {
        return through(rdd, leaf.schema());
      }
      return known.lineage() != null ? known : known.withoutLineage(leaf.schema());
    }
    if (leaf instanceof ExternalRDD) {
      return through(((ExternalRDD<?>) leaf).rdd(), leaf.schema());
    }
    PlanEndpoint endpoint = Endpoints.in(leaf);
    if (stream != null && leaf.isStreaming()) {
      ReadSource folder = endpoint == null ? null : stream.folderOf(endpoint);
      if (folder != null) {
        return folder;
      }
      endpoint = endpoint != null ? endpoint : stream.tableOf(leaf);
    }
    if (endpoint != null) {
      return read(endpoint);
    }
    return leaf.getClass().getName().startsWith("org.apache.spark.sql.")
        ? ReadSource.NONE
        : read(
            PlanEndpoint.of(PlanEndpoint.Kind.NODE, leaf)
                .schema(leaf.schema())
                .isStreaming(leaf.isStreaming())
                .build());
  }

  /** Spark cannot see into an RDD's functions, so no column is traced through them. */
  private ReadSource through(RDD<?> rdd, StructType schema) {
    if (isInternal(rdd)) {
      return ReadSource.NONE;
    }
    RddInputs inputs = new RddInputs(List.of(rdd), this);
    return ReadSource.of(inputs.datasets(), scan -> inputs.measureBelow(scan.node()))
        .withoutLineage(schema);
  }

  private void remember(PlanEndpoint endpoint, List<Dataset> datasets) {
    CatalogPlugin catalog = endpoint.catalog();
    String table = endpoint.qualifiedName();
    if (datasets.size() != 1) {
      return;
    }
    if (catalog != null && table != null) {
      application.memory.named(TableMemory.key(catalog.name(), table), datasets.get(0));
    } else if (!endpoint.isWrite()) {
      application.memory.describes(datasets.get(0));
    }
  }

  /** A connector that fails is passed over, so that a more general one can still answer. */
  private <T> @Nullable T ask(
      String what, Object subject, Function<Connector, @Nullable T> question) {
    for (Connector connector : application.connectors) {
      try {
        T answer = question.apply(connector);
        if (answer != null) {
          return answer;
        }
      } catch (Throwable e) {
        unnamed(Loss.CANNOT.of("describe the " + what + " " + subject.getClass().getName(), e));
      }
    }
    return null;
  }
}
