package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.spi.FacetProvider;
import io.emberline.agent.spi.RunView;
import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.Problem;
import io.emberline.facets.internal.RunEvent;
import java.util.ArrayList;
import java.util.List;

/** Adds the facets of the user's {@link FacetProvider}s to an event. */
final class UserFacets {
  private final List<FacetProvider> providers;

  UserFacets(List<FacetProvider> providers) {
    this.providers = providers;
  }

  RunEvent addTo(RunEvent event) {
    if (providers.isEmpty()) {
      return event;
    }
    RunView view =
        RunView.of(
            event.type().name(),
            event.run().runId(),
            event.run().jobName(),
            List.copyOf(event.inputs()),
            List.copyOf(event.outputs()));
    List<Facet> runFacets = new ArrayList<>(event.runFacets());
    List<Facet> jobFacets = new ArrayList<>(event.jobFacets());
    Problems failures = new Problems();
    for (FacetProvider provider : providers) {
      failures.run(
          "ask " + provider.getClass().getName(),
          () -> {
            addNew(runFacets, provider.runFacets(view));
            addNew(jobFacets, provider.jobFacets(view));
          });
    }
    List<Problem> problems = new ArrayList<>(event.problems());
    problems.addAll(failures.all());
    return event.toBuilder().runFacets(runFacets).jobFacets(jobFacets).problems(problems).build();
  }

  private static void addNew(List<Facet> facets, List<PlainFacet> more) {
    for (PlainFacet facet : more) {
      if (facets.stream().noneMatch(known -> known.key().equals(facet.key()))) {
        facets.add(facet);
      }
    }
  }
}
