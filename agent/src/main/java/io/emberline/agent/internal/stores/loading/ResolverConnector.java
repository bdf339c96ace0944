package io.emberline.agent.internal.stores.loading;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.DatasetResolver;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.ResolvedDataset;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.facets.Dataset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a connector of a {@link DatasetResolver}, which only names datasets. */
final class ResolverConnector implements Connector {
  private final DatasetResolver resolver;

  ResolverConnector(DatasetResolver resolver) {
    this.resolver = resolver;
  }

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    List<Dataset> datasets = resolve(endpoint, context);
    return datasets.isEmpty() ? null : ReadSource.of(datasets);
  }

  @Override
  public @Nullable WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    List<Dataset> datasets = resolve(endpoint, context);
    return datasets.isEmpty() ? null : WriteTarget.counted(datasets).build();
  }

  private List<Dataset> resolve(PlanEndpoint endpoint, ConnectorContext context) {
    PlanEndpoint.Kind kind = endpoint.kind();
    // A resolver was promised these three, and may well cast what it is given.
    if (kind != PlanEndpoint.Kind.RELATION
        && kind != PlanEndpoint.Kind.PROVIDER
        && kind != PlanEndpoint.Kind.TABLE) {
      return List.of();
    }
    List<Dataset> datasets = new ArrayList<>();
    for (ResolvedDataset name : resolver.resolve(endpoint)) {
      datasets.add(
          context
              .dataset(name.namespace(), name.name())
              .schema(context.schema(endpoint.schema()))
              .build());
    }
    return datasets;
  }
}
