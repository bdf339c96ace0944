package io.emberline.agent.spi;

import io.emberline.facets.PlainFacet;
import java.util.List;

/**
 * Adds facets of the user's own to every event, such as a team or a cost centre.
 *
 * <p>Name the class in {@code META-INF/services/io.emberline.agent.spi.FacetProvider}. It is called
 * on the listener's thread, and must answer from memory. What it throws is named in the event's
 * {@code extractionError}. A facet whose key the event already has is left out.
 */
public interface FacetProvider {
  default List<PlainFacet> runFacets(RunView run) {
    return List.of();
  }

  default List<PlainFacet> jobFacets(RunView run) {
    return List.of();
  }
}
