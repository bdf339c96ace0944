package io.emberline.examples.connector;

import io.emberline.agent.spi.DatasetResolver;
import io.emberline.agent.spi.Endpoint;
import io.emberline.agent.spi.ResolvedDataset;
import java.util.List;

/** Names the inventory's datasets. The file in {@code META-INF/services} makes the agent ask it. */
public final class InventoryResolver implements DatasetResolver {
  @Override
  public List<ResolvedDataset> resolve(Endpoint endpoint) {
    if (!(endpoint.connector() instanceof Inventory.Shop)) {
      return List.of();
    }
    Inventory.Shop shop = (Inventory.Shop) endpoint.connector();
    return List.of(ResolvedDataset.of("inventory://shops", shop.name()));
  }
}
