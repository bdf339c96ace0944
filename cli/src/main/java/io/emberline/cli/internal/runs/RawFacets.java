package io.emberline.cli.internal.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.util.HashMap;
import java.util.Map;

/** Keeps facets that only the report shows as JSON text, a fraction of the size of a tree. */
final class RawFacets {
  private static final Interner<String> SHARED = Interners.newWeakInterner();

  private RawFacets() {}

  /** Those of the named facets that the holders have, without their producer and schema. */
  static ImmutableMap<String, String> pick(Iterable<String> names, JsonNode... holders) {
    Map<String, String> picked = new HashMap<>();
    for (JsonNode holder : holders) {
      for (String name : names) {
        if (holder.path(name).isObject()) {
          ObjectNode facet = JsonNodeFactory.instance.objectNode();
          facet.setAll((ObjectNode) holder.path(name));
          facet.remove("_producer");
          facet.remove("_schemaURL");
          picked.put(name, SHARED.intern(facet.toString()));
        }
      }
    }
    return ImmutableMap.copyOf(picked);
  }

  static ImmutableMap<String, String> overlay(
      Map<String, String> older, Map<String, String> newer) {
    return ImmutableMap.<String, String>builder().putAll(older).putAll(newer).buildKeepingLast();
  }
}
