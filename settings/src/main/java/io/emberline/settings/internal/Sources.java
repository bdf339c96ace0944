package io.emberline.settings.internal;

import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Merges Spark conf over {@code openlineage.yml} over variables, field by field. */
final class Sources {
  private static final Logger LOG = LoggerFactory.getLogger(Settings.class);
  private static final String SHARED = "spark.openlineage.";
  private static final String OWN = "spark.emberline.";
  private static final Map<String, String> ALIASES =
      Map.of(
          "overriddenAppName", "appName",
          "overriddenApplicationRunId", "applicationRunId",
          "facets.variables", "facets.custom_environment_variables");

  private Sources() {}

  static Tree merge(Map<String, String> sparkConf, Map<String, String> environment) {
    Tree spark = fromSpark(sparkConf);
    Tree merged = new Tree();
    if ("true".equalsIgnoreCase(spark.text("disabled"))
        || "true".equalsIgnoreCase(environment.getOrDefault("OPENLINEAGE_DISABLED", "").strip())) {
      merged.put("disabled", "true"); // no other source can change that, so none is read
      return merged;
    }
    for (Tree source : List.of(Variables.read(environment), fromFile(environment), spark)) {
      resolveAliases(source);
      dropReplacedTransport(merged, source, "transport");
      mergeTags(merged, source, "job.tags");
      mergeTags(merged, source, "run.tags");
      for (Tree.Leaf leaf : source.leaves()) {
        merged.put(leaf.key, leaf.value);
      }
    }
    String url = spark.text("transport.url");
    if (url != null && "http".equalsIgnoreCase(spark.text("transport.type"))) {
      LegacyUrl.expand(url, merged);
    }
    return merged;
  }

  private static Tree fromSpark(Map<String, String> conf) {
    Tree tree = new Tree();
    for (Map.Entry<String, String> entry : conf.entrySet()) {
      String key = entry.getKey().strip();
      if (entry.getValue().isBlank()) {
        continue; // often a template's unset variable
      }
      if (key.regionMatches(true, 0, SHARED, 0, SHARED.length())) {
        tree.put(key.substring(SHARED.length()), entry.getValue());
      } else if (key.regionMatches(true, 0, OWN, 0, OWN.length())) {
        tree.put("emberline." + key.substring(OWN.length()), entry.getValue());
      }
    }
    return tree;
  }

  private static Tree fromFile(Map<String, String> environment) {
    List<File> candidates = new ArrayList<>();
    String named = environment.getOrDefault("OPENLINEAGE_CONFIG", "").strip();
    if (!named.isEmpty()) {
      LocalPath.of(named)
          .filter(File::exists)
          .ifPresentOrElse(
              candidates::add,
              () ->
                  LOG.warn(
                      "OPENLINEAGE_CONFIG names {}, which does not exist on this machine", named));
    }
    candidates.add(new File(System.getProperty("user.dir"), "openlineage.yml"));
    candidates.add(new File(System.getProperty("user.home"), ".openlineage/openlineage.yml"));
    for (File candidate : candidates) {
      if (candidate.exists()) {
        return YamlFile.read(candidate.toPath());
      }
    }
    return new Tree();
  }

  private static void resolveAliases(Tree source) {
    for (Map.Entry<String, String> alias : ALIASES.entrySet()) {
      Object value = source.remove(alias.getKey());
      if (source.get(alias.getValue()) == null) {
        source.put(alias.getValue(), value);
      }
    }
    for (String facet : Lists.items(source.remove("facets.disabled"))) {
      if (source.get("facets." + facet + ".disabled") == null) {
        source.put("facets." + facet + ".disabled", "true");
      }
    }
  }

  /** The options of one type of transport, or of authentication, mean nothing to another. */
  private static void dropReplacedTransport(Tree weaker, Tree stronger, String block) {
    if (stronger.below(block).isEmpty()) {
      return;
    }
    String before = weaker.text(block + ".type");
    String after = stronger.text(block + ".type");
    if (before != null && after != null && !before.equalsIgnoreCase(after)) {
      weaker.removeBelow(block);
    }
    dropReplacedTransport(weaker, stronger, block + ".auth");
    dropReplacedTransport(weaker, stronger, block + ".transport");
    for (String member : stronger.names(block + ".transports")) {
      dropReplacedTransport(weaker, stronger, block + ".transports." + member);
    }
  }

  private static void mergeTags(Tree weaker, Tree stronger, String key) {
    if (weaker.get(key) != null && stronger.get(key) != null) {
      Map<String, String> byName = new LinkedHashMap<>();
      for (Tree source : List.of(weaker, stronger)) {
        Lists.items(source.get(key)).forEach(tag -> byName.put(Lists.split(tag, ':').get(0), tag));
      }
      stronger.put(key, List.copyOf(byName.values()));
    }
  }
}
