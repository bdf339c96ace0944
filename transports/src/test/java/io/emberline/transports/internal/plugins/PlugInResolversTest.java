package io.emberline.transports.internal.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.testing.Samples;
import io.openlineage.client.dataset.namespace.resolver.DatasetNamespaceResolver;
import io.openlineage.client.dataset.namespace.resolver.DatasetNamespaceResolverBuilder;
import io.openlineage.client.dataset.namespace.resolver.DatasetNamespaceResolverConfig;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlugInResolversTest {
  public static final class Config implements DatasetNamespaceResolverConfig {
    public String suffix;
  }

  public static final class Builder implements DatasetNamespaceResolverBuilder {
    @Override
    public String getType() {
      return "byDomain";
    }

    @Override
    public DatasetNamespaceResolverConfig getConfig() {
      return new Config();
    }

    @Override
    public DatasetNamespaceResolver build(String name, DatasetNamespaceResolverConfig config) {
      return namespace -> namespace.endsWith(((Config) config).suffix) ? name : namespace;
    }
  }

  @Test
  void buildsAResolverOfTheUsersOwnTypeFromItsOptions() {
    Map<String, Settings> blocks =
        Samples.settings(
                "dataset.namespaceResolvers.eu.type=bydomain",
                "dataset.namespaceResolvers.eu.suffix=.eu",
                "dataset.namespaceResolvers.other.type=unknown")
            .get(Keys.NAMESPACE_RESOLVERS);

    DatasetNamespaceResolver resolver = PlugInResolvers.build("eu", blocks.get("eu")).orElseThrow();

    assertThat(resolver.resolve("kafka://broker.eu")).isEqualTo("eu");
    assertThat(resolver.resolve("kafka://broker.us")).isEqualTo("kafka://broker.us");
    assertThat(PlugInResolvers.build("other", blocks.get("other"))).isEmpty();
  }
}
