package io.emberline.settings.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns of keys that are unknown or have no effect. */
final class KnownKeys {
  private static final Logger LOG = LoggerFactory.getLogger(Settings.class);

  /** A few lines of YAML aliases can make thousands of keys, and each search takes its time. */
  private static final int MAX_NAMED = 20;

  /** A star stands for any text, dots included. */
  private static final List<String> GENERAL = patterns(Keys.class);

  private static final List<String> WITHOUT_EFFECT =
      words(
          "circuitBreaker.* timeout.* debug.* metrics.* testExtensionProvider",
          "job.name job.namespace");

  /** Keys whose value {@code true} is what happens anyway, and whose {@code false} is not. */
  private static final List<String> ALWAYS_TRUE =
      words(
          "facets.debug.disabled facets.spark.logicalPlan.disabled facets.spark_unknown.disabled",
          "transport*.continueOnFailure transport*.withThreadPool");

  private static final Map<String, List<String>> BY_TRANSPORT =
      Map.of(
          "console", List.of(),
          "file", patterns(TransportKeys.LocalFile.class),
          "http", patterns(TransportKeys.Http.class),
          "kafka", patterns(TransportKeys.Kafka.class),
          "composite", patterns(TransportKeys.Composite.class),
          "transform", patterns(TransportKeys.Transform.class));

  private static final Map<String, List<String>> BY_AUTH =
      Map.of(
          "api_key", patterns(TransportKeys.Auth.class),
          "jwt",
              patterns(
                  TransportKeys.Auth.class, TransportKeys.Token.class, TransportKeys.Jwt.class),
          "oauth2", patterns(TransportKeys.OAuth2.class, TransportKeys.Token.class));

  private static final Map<String, List<String>> BY_RESOLVER =
      Map.of(
          "hostlist", patterns(Keys.Resolver.class),
          "pattern", patterns(Keys.Resolver.class),
          "patterngroup", patterns(Keys.Resolver.class));

  private final Tree tree;
  private final List<String> withoutEffect = new ArrayList<>();
  private int unknown;

  private KnownKeys(Tree tree) {
    this.tree = tree;
  }

  static void check(Tree tree) {
    new KnownKeys(tree).checkAll();
  }

  private void checkAll() {
    for (Tree.Leaf leaf : tree.leaves()) {
      boolean off = "false".equalsIgnoreCase(leaf.value.toString());
      if (matches(WITHOUT_EFFECT, leaf.key) || (off && matches(ALWAYS_TRUE, leaf.key))) {
        withoutEffect.add(Settings.fullName(leaf.key));
      } else if (!matches(GENERAL, leaf.key) && !matches("transport.*", leaf.key)) {
        List<String> candidates = new ArrayList<>(GENERAL);
        candidates.addAll(WITHOUT_EFFECT);
        candidates.add("transport.type");
        BY_TRANSPORT.values().forEach(keys -> keys.forEach(k -> candidates.add("transport." + k)));
        warnUnknown("", leaf.key, candidates);
      }
    }
    checkTransport("transport");
    for (String name : tree.names("dataset.namespaceResolvers")) {
      checkBlock("dataset.namespaceResolvers." + name, BY_RESOLVER);
    }
    if (unknown > MAX_NAMED) {
      LOG.warn("{} more unknown settings are ignored", unknown - MAX_NAMED);
    }
    if (!withoutEffect.isEmpty()) {
      LOG.warn("These settings are accepted but have no effect in Emberline: {}", withoutEffect);
    }
  }

  private void checkTransport(String block) {
    String type = checkBlock(block, BY_TRANSPORT);
    if (type.equals("http")) {
      if (checkBlock(block + ".auth", BY_AUTH).isEmpty()) { // a lone apiKey needs no type
        for (String key : tree.below(block + ".auth").keySet()) {
          if (BY_AUTH.values().stream().noneMatch(options -> matches(options, key))) {
            warnUnknown(block + ".auth.", key, List.of("type", "apiKey"));
          }
        }
      }
    } else if (type.equals("transform")) {
      checkTransport(block + ".transport");
    } else if (type.equals("composite")) {
      tree.names(block + ".transports").forEach(n -> checkTransport(block + ".transports." + n));
    }
  }

  /** Checks a block against the options of its type, unless that is a plug-in's. */
  private String checkBlock(String block, Map<String, List<String>> byType) {
    String type = Objects.toString(tree.text(block + ".type"), "").toLowerCase(Locale.ROOT);
    if (byType.containsKey(type)) {
      List<String> options = new ArrayList<>(byType.get(type));
      options.addAll(patterns(TransportKeys.class));
      for (String key : tree.below(block).keySet()) {
        if (matches(options, key)) {
          continue;
        }
        if (byType.values().stream().anyMatch(others -> matches(others, key))) {
          withoutEffect.add(Settings.fullName(block + "." + key) + " (the type is " + type + ")");
        } else {
          warnUnknown(block + ".", key, options);
        }
      }
    }
    return type;
  }

  private void warnUnknown(String prefix, String key, List<String> candidates) {
    if (++unknown > MAX_NAMED) {
      return;
    }
    String nearest =
        candidates.stream()
            .map(candidate -> candidate.replace("*", "<name>"))
            .min(Comparator.comparingInt(candidate -> remoteness(key, candidate)))
            .orElseThrow();
    LOG.warn(
        "Unknown setting {} is ignored; the nearest known one is {}",
        Settings.fullName(prefix + key),
        Settings.fullName(prefix + nearest));
  }

  /** A right name under the wrong prefix is as near as a slip of one letter. */
  private static int remoteness(String key, String candidate) {
    String given = Tree.fold(key).replaceFirst("^emberline\\.", "");
    String known = Tree.fold(candidate).replaceFirst("^emberline\\.", "");
    return known.endsWith("." + given) ? 1 : editDistance(given, known);
  }

  private static int editDistance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }

  private static boolean matches(List<String> patterns, String key) {
    for (String pattern : patterns) {
      if (matches(pattern, key)) {
        return true;
      }
    }
    return false;
  }

  private static boolean matches(String pattern, String key) {
    String[] fixed = Tree.fold(pattern).split("\\*", 2);
    String folded = Tree.fold(key);
    if (fixed.length == 1 || !folded.startsWith(fixed[0])) {
      return folded.equals(fixed[0]);
    }
    for (int i = fixed[0].length(); i <= folded.length(); i++) {
      if (matches(fixed[1], folded.substring(i))) {
        return true;
      }
    }
    return false;
  }

  private static List<String> patterns(Class<?>... holders) {
    List<String> patterns = new ArrayList<>();
    for (Class<?> holder : holders) {
      Key.declaredIn(holder).forEach(key -> patterns.add(key.name().replaceAll("<\\w+>", "*")));
    }
    return List.copyOf(patterns);
  }

  private static List<String> words(String... lines) {
    return List.of(String.join(" ", lines).split(" ", -1));
  }
}
