package io.emberline.agent.internal.stores.loading;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.DatasetResolver;
import io.emberline.agent.spi.FacetProvider;
import io.emberline.transports.internal.plugins.Plugins;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Finds the connectors, resolvers and facet providers on the driver's class path. */
public final class Extensions {
  private static final String BUILT_IN = "io.emberline.agent.internal.";
  private static final int MAX_FAILURES = 10;

  private Extensions() {}

  /** Returns the user's resolvers and connectors, and then the built-in connectors. */
  public static List<Connector> connectors(Guard guard) {
    List<Connector> found = load(Connector.class, guard);
    found.sort(Comparator.comparing(one -> one.getClass().getName().startsWith(BUILT_IN)));
    List<Connector> connectors = new ArrayList<>();
    load(DatasetResolver.class, guard).forEach(one -> connectors.add(new ResolverConnector(one)));
    connectors.addAll(found);
    return connectors;
  }

  public static List<FacetProvider> facetProviders(Guard guard) {
    return load(FacetProvider.class, guard);
  }

  /** One that cannot be loaded is skipped with a warning. */
  private static <T> List<T> load(Class<T> service, Guard guard) {
    List<T> loaded = new ArrayList<>();
    Iterator<T> found = ServiceLoader.load(service, Plugins.classPath()).iterator();
    for (int failures = 0; failures < MAX_FAILURES; ) {
      try {
        if (!found.hasNext()) {
          break;
        }
        loaded.add(found.next());
      } catch (ServiceConfigurationError | LinkageError e) {
        guard.report("load a " + service.getSimpleName(), e);
        failures++;
      }
    }
    return loaded;
  }
}
