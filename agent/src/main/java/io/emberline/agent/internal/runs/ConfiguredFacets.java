package io.emberline.agent.internal.runs;

import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.internal.SchemaUrls;
import io.emberline.facets.internal.StandardFacets;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Redactor;
import io.emberline.settings.internal.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;

/** The facets that come from settings alone, and so are the same on every run. */
final class ConfiguredFacets {

  private final List<Facet> runFacets = new ArrayList<>();
  private final List<Facet> jobFacets = new ArrayList<>();
  private final List<String> captured;
  private final SparkConf conf;
  private final Facet applicationDetails;

  ConfiguredFacets(DriverInfo info, Settings settings) {
    conf = info.conf();
    applicationDetails = DriverFacet.of(info);
    runFacets.add(StandardFacets.processingEngine(info.sparkVersion(), Emitter.VERSION));
    captured = capturedKeys(settings);
    Map<String, Object> variables = new LinkedHashMap<>();
    for (String name : settings.get(Keys.ENVIRONMENT_VARIABLES)) {
      putMasked(variables, name, System.getenv(name));
    }
    if (!variables.isEmpty()) {
      runFacets.add(properties("environment-properties", variables));
    }
    List<Map<String, Object>> runTags = tags(settings.get(Keys.RUN_TAGS));
    if (!runTags.isEmpty()) {
      runFacets.add(StandardFacets.runTags(runTags));
    }
    List<Map<String, Object>> jobTags = tags(settings.get(Keys.JOB_TAGS));
    if (!jobTags.isEmpty()) {
      jobFacets.add(StandardFacets.jobTags(jobTags));
    }
    Map<String, String> owners = settings.get(Keys.JOB_OWNERS);
    if (!owners.isEmpty()) {
      jobFacets.add(StandardFacets.ownership(owners));
    }
  }

  static List<String> capturedKeys(Settings settings) {
    List<String> keys = new ArrayList<>();
    for (String key : settings.get(Keys.CAPTURED_PROPERTIES).split("[,;]", -1)) {
      keys.add(key.trim());
    }
    return keys;
  }

  List<Facet> runFacets() {
    return runFacets;
  }

  List<Facet> jobFacets() {
    return jobFacets;
  }

  Facet applicationDetails() {
    return applicationDetails;
  }

  /** Returns the captured properties, as the session had them where it set them. */
  Facet sparkProperties(Map<String, String> session) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (String key : captured) {
      String ofSession = session.get(key);
      putMasked(values, key, ofSession != null ? ofSession : conf.get(key, null));
    }
    return properties("spark_properties", values);
  }

  private static void putMasked(Map<String, Object> values, String key, @Nullable String value) {
    if (value != null) {
      values.put(key, Redactor.isSecretKey(key) ? Redactor.MASK : value);
    }
  }

  private static Facet properties(String key, Map<String, Object> values) {
    return PlainFacet.of(key, SchemaUrls.ANY_RUN_FACET, Map.of("properties", values));
  }

  /** Each item is {@code label}, {@code key:value} or {@code key:value:source}. */
  private static List<Map<String, Object>> tags(List<String> items) {
    List<Map<String, Object>> tags = new ArrayList<>();
    for (String item : items) {
      String[] parts = item.split("(?<!\\\\):", 3);
      if (!parts[0].isBlank()) {
        tags.add(
            PlainFacet.object(
                "key", part(parts, 0, ""),
                "value", part(parts, 1, "true"),
                "source", part(parts, 2, "CONFIG")));
      }
    }
    return tags;
  }

  private static String part(String[] parts, int index, String fallback) {
    return index >= parts.length || parts[index].isBlank()
        ? fallback
        : parts[index].trim().replace("\\:", ":").replace("\\;", ";");
  }
}
