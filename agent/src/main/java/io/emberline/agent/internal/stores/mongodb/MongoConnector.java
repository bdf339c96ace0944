package io.emberline.agent.internal.stores.mongodb;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.internal.Loss;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.connector.catalog.Table;
import org.jspecify.annotations.Nullable;

/** MongoDB's collections, in batches and streams, through its connector 10. */
public final class MongoConnector implements Connector {
  private static final String TABLE = "com.mongodb.spark.sql.connector.MongoTable";
  private static final String PREFIX = "spark.mongodb.";

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    return endpoint.isA(TABLE) ? ReadSource.of(collections(endpoint, "read.", context)) : null;
  }

  @Override
  public @Nullable WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    if (!endpoint.isA(TABLE)) {
      return null;
    }
    List<Dataset> written = collections(endpoint, "write.", context);
    return WriteTarget.counted(written)
        .jobSuffix(written.isEmpty() ? null : written.get(0).name().name())
        .build();
  }

  private static List<Dataset> collections(
      PlanEndpoint endpoint, String usage, ConnectorContext context) {
    MongoAddress address = address(endpoint, usage, context);
    address.passwords().forEach(password -> context.registerSecrets(Map.of("password", password)));
    String namespace = address.namespace();
    List<String> names = address.collections();
    if (namespace == null || names.isEmpty()) {
      context.unnamed(Loss.NO_COLLECTION.of());
      return List.of();
    }
    List<Dataset> datasets = new ArrayList<>();
    for (String name : names) {
      datasets.add(
          context.dataset(namespace, name).schema(context.schema(endpoint.schema())).build());
    }
    return datasets;
  }

  /** Applies Spark's settings and then the options, in the connector's order of precedence. */
  private static MongoAddress address(
      PlanEndpoint endpoint, String usage, ConnectorContext context) {
    MongoAddress address = new MongoAddress();
    SparkConf conf = context.session().sparkContext().conf();
    for (String prefix : List.of(PREFIX, PREFIX + usage)) {
      address.apply(key -> conf.get(prefix + key, null));
    }
    Map<String, String> options = Scala.options(((Table) endpoint.connector()).properties());
    options.putAll(endpoint.options());
    for (String prefix : List.of(PREFIX, PREFIX + usage, "")) {
      address.apply(key -> options.get(prefix + key));
    }
    return address;
  }
}
