package io.emberline.transports.internal.plugins;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.openlineage.client.dataset.namespace.resolver.DatasetNamespaceResolver;
import io.openlineage.client.dataset.namespace.resolver.DatasetNamespaceResolverBuilder;
import java.util.Optional;

/** Finds the user's own namespace resolvers, which are services as in openlineage-java. */
public final class PlugInResolvers {
  private PlugInResolvers() {}

  /** Builds the resolver of the type that the options name, if a plug-in has that type. */
  public static Optional<DatasetNamespaceResolver> build(String name, Settings options) {
    String type = options.get(Keys.Resolver.TYPE).orElse("");
    for (String className : Plugins.services(DatasetNamespaceResolverBuilder.class)) {
      DatasetNamespaceResolverBuilder builder =
          Plugins.instantiate(className, DatasetNamespaceResolverBuilder.class);
      if (type.equalsIgnoreCase(builder.getType())) {
        return Optional.of(
            Plugins.call(
                builder,
                () -> builder.build(name, Plugins.bind(options, builder.getConfig().getClass()))));
      }
    }
    return Optional.empty();
  }
}
