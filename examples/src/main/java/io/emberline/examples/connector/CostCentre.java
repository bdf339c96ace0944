package io.emberline.examples.connector;

import io.emberline.agent.spi.FacetProvider;
import io.emberline.agent.spi.RunView;
import io.emberline.facets.PlainFacet;
import java.util.List;
import java.util.Map;

/** Charges every job that reads the inventory to the retail team. */
public final class CostCentre implements FacetProvider {
  @Override
  public List<PlainFacet> jobFacets(RunView run) {
    boolean readsInventory =
        run.inputs().stream().anyMatch(input -> input.name().namespace().startsWith("inventory:"));
    return readsInventory
        ? List.of(
            PlainFacet.of(
                "acme_costCentre", "https://example.com/CostCentre.json", Map.of("team", "retail")))
        : List.of();
  }
}
