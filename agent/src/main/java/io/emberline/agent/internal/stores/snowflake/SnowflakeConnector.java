package io.emberline.agent.internal.stores.snowflake;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.ResolvedDataset;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Snowflake, through {@code spark-snowflake}. */
public final class SnowflakeConnector implements Connector {
  private static final String RELATION = "net.snowflake.spark.snowflake.SnowflakeRelation";
  private static final String PROVIDER = "net.snowflake.spark.snowflake.DefaultSource";

  private static final Accessor PARAMETERS = Accessor.method("SnowflakeRelation.params");
  private static final Accessor AS_MAP = Accessor.method("MergedParameters.parameters");

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    if (!endpoint.isA(RELATION)) {
      return null;
    }
    Map<String, String> options = options(endpoint, context);
    String table = options.getOrDefault("dbtable", "").trim();
    String query = options.getOrDefault("query", table.startsWith("(") ? table : null);
    return query == null
        ? ReadSource.of(table(options, endpoint, context))
        : context.query(query, "snowflake", endpoint.schema(), new SnowflakeNames(options)::of);
  }

  @Override
  public @Nullable WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    if (!endpoint.isA(PROVIDER)) {
      return null;
    }
    List<Dataset> written = table(options(endpoint, context), endpoint, context);
    return WriteTarget.counted(written).ownsNestedWrites(true).build();
  }

  private static Map<String, String> options(PlanEndpoint endpoint, ConnectorContext context) {
    Map<String, String> options =
        endpoint.isA(RELATION)
            ? Scala.options(AS_MAP.get(PARAMETERS.get(endpoint.connector())))
            : endpoint.options();
    context.registerSecrets(options);
    return options;
  }

  private static List<Dataset> table(
      Map<String, String> options, PlanEndpoint endpoint, ConnectorContext context) {
    ResolvedDataset name = new SnowflakeNames(options).of(options.getOrDefault("dbtable", ""));
    return List.of(
        context
            .dataset(name.namespace(), name.name())
            .schema(context.schema(endpoint.schema()))
            .build());
  }
}
