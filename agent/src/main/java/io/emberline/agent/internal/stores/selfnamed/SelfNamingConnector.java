package io.emberline.agent.internal.stores.selfnamed;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.ResolvedDataset;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap$;
import org.apache.spark.sql.connector.catalog.Table;
import org.jspecify.annotations.Nullable;

/** Sources and sinks that name their own datasets, by the means that openlineage-spark offers. */
public final class SelfNamingConnector implements Connector {
  private static final String PROPERTY = "openlineage.dataset.";
  private static final Accessor SQL_CONTEXT = Accessor.method("SparkSession.sqlContext");

  private final LineageInterfaces relations = new LineageInterfaces("LineageRelation");
  private final LineageInterfaces providers = new LineageInterfaces("LineageRelationProvider");

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    Object connector = endpoint.connector();
    if (relations.isImplementedBy(connector)) {
      return ReadSource.of(dataset(relations.ask(connector), endpoint, context));
    }
    if (endpoint.kind() != PlanEndpoint.Kind.TABLE || endpoint.catalogTable() != null) {
      return null;
    }
    Map<String, String> properties = Scala.options(((Table) connector).properties());
    String namespace = properties.get(PROPERTY + "namespace");
    String query = properties.get(PROPERTY + "query");
    return namespace == null || query == null
        ? null
        : context.query(
            query,
            namespace.split(":", 2)[0],
            endpoint.schema(),
            table -> ResolvedDataset.of(namespace, table));
  }

  @Override
  public @Nullable WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    Object connector = endpoint.connector();
    Map<?, ?> identifier;
    if (providers.isImplementedBy(connector)) {
      identifier =
          providers.ask(connector, SQL_CONTEXT.get(context.session()), parameters(endpoint));
    } else if (relations.isImplementedBy(connector)) {
      identifier = relations.ask(connector);
    } else {
      return null;
    }
    return WriteTarget.counted(dataset(identifier, endpoint, context))
        .ownsNestedWrites(true)
        .build();
  }

  /** Returns the options as the Scala map that Spark gives a provider. */
  private static Object parameters(PlanEndpoint endpoint) {
    Object map = scala.collection.immutable.Map$.MODULE$.empty();
    for (Map.Entry<String, String> option : endpoint.options().entrySet()) {
      map = Accessor.require(map, "updated", option.getKey(), option.getValue());
    }
    return Accessor.require(CaseInsensitiveMap$.MODULE$, "apply", map);
  }

  private static List<Dataset> dataset(
      Map<?, ?> identifier, PlanEndpoint endpoint, ConnectorContext context) {
    List<DatasetName> symlinks = new ArrayList<>();
    for (Map<?, ?> link : Scala.list(identifier.get("symlinks"), Map.class)) {
      symlinks.add(context.symlink(text(link, "namespace"), text(link, "name")));
    }
    return List.of(
        context
            .dataset(text(identifier, "namespace"), text(identifier, "name"))
            .symlinks(symlinks)
            .schema(context.schema(endpoint.schema()))
            .build());
  }

  private static String text(Map<?, ?> identifier, String key) {
    Object value = identifier.get(key);
    if (value == null) {
      throw new IllegalStateException("its dataset has no " + key);
    }
    return value.toString();
  }
}
