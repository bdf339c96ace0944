package io.emberline.agent.internal.connectors.extensions;

import com.google.auto.value.AutoValue;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.Save;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.agent.spi.DatasetResolver;
import io.emberline.agent.spi.Endpoint;
import io.emberline.agent.spi.ResolvedDataset;
import io.emberline.facets.Dataset;
import io.emberline.transports.internal.plugins.Plugins;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Asks the {@link DatasetResolver}s that the user has put on the class path. */
public final class UserResolvers implements Connector {
  private final List<DatasetResolver> resolvers;

  private UserResolvers(List<DatasetResolver> resolvers) {
    this.resolvers = resolvers;
  }

  /** Returns nothing if there are none. One that cannot be loaded is skipped with a warning. */
  public static Optional<Connector> load() {
    List<DatasetResolver> resolvers = new ArrayList<>();
    Iterator<DatasetResolver> found =
        ServiceLoader.load(DatasetResolver.class, Plugins.classPath()).iterator();
    for (int failures = 0; failures < 10; ) {
      try {
        if (!found.hasNext()) {
          break;
        }
        resolvers.add(found.next());
      } catch (ServiceConfigurationError | LinkageError e) {
        Guard.report("load a DatasetResolver", e);
        failures++;
      }
    }
    return resolvers.isEmpty() ? Optional.empty() : Optional.of(new UserResolvers(resolvers));
  }

  @Override
  public @Nullable Source source(LogicalPlan leaf, Context context) {
    if (!(leaf instanceof LogicalRelation)) {
      return null;
    }
    BaseRelation relation = ((LogicalRelation) leaf).relation();
    CatalogTable table = Scala.orNull(((LogicalRelation) leaf).catalogTable());
    Map<String, String> options =
        Scala.options(table == null ? null : table.storage().properties());
    List<Dataset> datasets =
        resolve(Asked.of(relation, options, false), relation.schema(), context);
    return datasets.isEmpty() ? null : Source.of(datasets);
  }

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    if (!(command instanceof SaveIntoDataSourceCommand)) {
      return null;
    }
    Save save = Save.of((SaveIntoDataSourceCommand) command, context);
    List<Dataset> datasets =
        resolve(Asked.of(save.provider(), save.options(), true), save.query().schema(), context);
    return datasets.isEmpty()
        ? null
        : save.to(datasets)
            .meter(outcome -> Measured.rows(datasets, ifCounted(outcome.rowsWrittenByTasks())))
            .build()
            .withLifecycle(save.lifecycle());
  }

  /** Most V1 sinks count nothing, which looks like zero. */
  private static OptionalLong ifCounted(OptionalLong rows) {
    return rows.orElse(0) > 0 ? rows : OptionalLong.empty();
  }

  @Override
  public @Nullable Source readTable(V2Table table, Context context) {
    List<Dataset> datasets =
        resolve(Asked.of(table.table(), table.options(), false), table.schema(), context);
    return datasets.isEmpty() ? null : Source.of(datasets);
  }

  @Override
  public @Nullable Sink writeTable(V2Table table, Context context) {
    List<Dataset> datasets =
        resolve(Asked.of(table.table(), table.options(), true), table.schema(), context);
    return datasets.isEmpty() ? null : Sink.counted(datasets).build();
  }

  private List<Dataset> resolve(Endpoint endpoint, StructType schema, Context context) {
    List<Dataset> datasets = new ArrayList<>();
    for (int i = 0; i < resolvers.size() && datasets.isEmpty(); i++) {
      DatasetResolver resolver = resolvers.get(i);
      List<ResolvedDataset> names =
          context
              .problems()
              .attempt("ask " + resolver.getClass().getName(), () -> resolver.resolve(endpoint));
      for (ResolvedDataset name : names == null ? List.<ResolvedDataset>of() : names) {
        datasets.add(
            Dataset.named(context.names().of(name.namespace(), name.name()))
                .schema(context.schema(schema))
                .build());
      }
    }
    return datasets;
  }

  @AutoValue
  abstract static class Asked implements Endpoint {
    static Asked of(Object connector, Map<String, String> options, boolean isWrite) {
      return new AutoValue_UserResolvers_Asked(
          connector, Collections.unmodifiableMap(options), isWrite);
    }
  }
}
