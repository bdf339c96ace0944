package io.emberline.agent.internal.naming;

import io.emberline.transports.settings.Settings;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the user's namespace resolvers, and keeps namespaces to what consumers accept. */
public final class Namespaces {
  private static final Logger LOG = LoggerFactory.getLogger(Namespaces.class);
  private static final String PUNCTUATION = ":;=/_-.@+";

  private final List<DatasetNamespaceResolver> resolvers = new ArrayList<>();

  Namespaces(Settings settings) {
    Settings all = settings.at("dataset.namespaceResolvers");
    for (String name : all.names()) {
      try {
        resolvers.add(resolver(name, all.at(name)));
      } catch (RuntimeException e) {
        LOG.warn(
            "spark.openlineage.dataset.namespaceResolvers.{} is ignored: {}", name, e.getMessage());
      }
    }
  }

  private static DatasetNamespaceResolver resolver(String name, Settings settings) {
    String type = settings.text("type").orElse("");
    String schema = settings.text("schema").orElse(null);
    switch (type.toLowerCase(Locale.ROOT)) {
      case "hostlist":
        return new HostListNamespaceResolver(
            name, new HostListNamespaceResolverConfig(settings.list("hosts"), schema));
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
        throw new IllegalArgumentException(
            "its type is '" + type + "'; the choices are hostList, pattern and patternGroup");
    }
  }

  private static String required(Settings settings, String key) {
    return settings.text(key).orElseThrow(() -> new IllegalArgumentException("it needs " + key));
  }

  String resolve(String namespace) {
    String bare = withoutCredentials(namespace);
    for (DatasetNamespaceResolver resolver : resolvers) {
      String resolved = resolver.resolve(bare);
      if (!resolved.equals(bare)) {
        return portable(resolved);
      }
    }
    return portable(bare);
  }

  /** Drops {@code user:password@}, but not Azure's {@code container@}. */
  private static String withoutCredentials(String namespace) {
    int start = namespace.indexOf("://") + 3;
    int at = namespace.lastIndexOf('@');
    int colon = namespace.indexOf(':', start);
    return start > 2 && colon > 0 && colon < at
        ? namespace.substring(0, start) + namespace.substring(at + 1)
        : namespace;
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
