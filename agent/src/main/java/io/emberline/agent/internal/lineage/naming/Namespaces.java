package io.emberline.agent.internal.lineage.naming;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Redactor;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.plugins.PlugInResolvers;
import io.openlineage.client.dataset.namespace.resolver.DatasetNamespaceResolver;
import io.openlineage.client.dataset.namespace.resolver.HostListNamespaceResolver;
import io.openlineage.client.dataset.namespace.resolver.HostListNamespaceResolverConfig;
import io.openlineage.client.dataset.namespace.resolver.PatternMatchingGroupNamespaceResolver;
import io.openlineage.client.dataset.namespace.resolver.PatternMatchingGroupNamespaceResolverConfig;
import io.openlineage.client.dataset.namespace.resolver.PatternNamespaceResolver;
import io.openlineage.client.dataset.namespace.resolver.PatternNamespaceResolverConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the user's namespace resolvers, and keeps namespaces to what consumers accept. */
public final class Namespaces {
  private static final Logger LOG = LoggerFactory.getLogger(Namespaces.class);
  private static final String PUNCTUATION = ":;=/_-.@+";

  private final List<DatasetNamespaceResolver> resolvers = new ArrayList<>();

  Namespaces(Settings settings) {
    Map<String, Settings> all = settings.get(Keys.NAMESPACE_RESOLVERS);
    for (Map.Entry<String, Settings> block : all.entrySet()) {
      String name = block.getKey();
      try {
        resolvers.add(resolver(name, block.getValue()));
      } catch (RuntimeException | LinkageError e) {
        LOG.warn(
            "spark.openlineage.dataset.namespaceResolvers.{} is ignored: {}", name, e.getMessage());
      }
    }
  }

  private static DatasetNamespaceResolver resolver(String name, Settings settings) {
    String type = settings.get(Keys.Resolver.TYPE).orElse("");
    String schema = settings.get(Keys.Resolver.SCHEMA).orElse(null);
    switch (type.toLowerCase(Locale.ROOT)) {
      case "hostlist":
        return new HostListNamespaceResolver(
            name, new HostListNamespaceResolverConfig(settings.get(Keys.Resolver.HOSTS), schema));
      case "pattern":
        return new PatternNamespaceResolver(
            name, new PatternNamespaceResolverConfig(required(settings, "regex"), schema));
      case "patterngroup":
        if (!required(settings, "regex")
            .contains("(?<" + required(settings, "matchingGroup") + ">")) {
          throw new IllegalArgumentException("its regex has no group of the name in matchingGroup");
        }
        return new PatternMatchingGroupNamespaceResolver(
            new PatternMatchingGroupNamespaceResolverConfig(
                required(settings, "regex"), required(settings, "matchingGroup"), schema));
      default:
        String choices = "hostList, pattern and patternGroup, or a plug-in's type";
        return PlugInResolvers.build(name, settings)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "its type is '" + type + "'; the choices are " + choices));
    }
  }

  private static String required(Settings settings, String key) {
    return settings.text(key).orElseThrow(() -> new IllegalArgumentException("it needs " + key));
  }

  String resolve(String namespace) {
    String bare = Redactor.withoutCredentials(namespace);
    for (DatasetNamespaceResolver resolver : resolvers) {
      String resolved = resolver.resolve(bare);
      if (!resolved.equals(bare)) {
        return portable(resolved);
      }
    }
    return portable(bare);
  }

  /** Replaces the characters that Marquez refuses. A list of hosts stays a list. */
  public static String portable(String namespace) {
    char[] characters = namespace.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      char c = characters[i];
      if (!(c < 128 && Character.isLetterOrDigit(c)) && PUNCTUATION.indexOf(c) < 0) {
        characters[i] = c == ',' ? ';' : '_';
      }
    }
    return new String(characters);
  }
}
