package io.emberline.cli.internal.check;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.internal.RunEvent;
import io.emberline.facets.internal.SchemaUrls;
import io.emberline.facets.internal.read.ParsedEvent;
import io.emberline.facets.internal.read.RunRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Remembers the facets by which a catalog files a job and its datasets. DataHub takes an event
 * without them to say that the pipeline has no owners, and that a table is only a path.
 */
final class CatalogFacets implements Consumer<ParsedEvent> {
  private static final List<String> OF_JOB = List.of("ownership", "tags");
  private static final List<String> OF_RUN = List.of("processing_engine");
  private static final String SYMLINKS = "symlinks";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, Map<String, JsonNode>> byRun = new HashMap<>();
  private final Map<DatasetName, JsonNode> symlinks = new HashMap<>();
  private final Interner<Map<String, JsonNode>> shared = Interners.newStrongInterner();

  @Override
  public void accept(ParsedEvent event) {
    Map<String, JsonNode> found = new HashMap<>();
    OF_JOB.forEach(key -> found.put(key, event.jobFacet(key)));
    OF_RUN.forEach(key -> found.put(key, event.runFacet(key)));
    found.values().removeIf(facet -> !facet.isObject());
    byRun.getOrDefault(event.run().id(), Map.of()).forEach(found::putIfAbsent);
    byRun.put(event.run().id(), shared.intern(found));
    event.inputFacets(SYMLINKS, symlinks::put);
    event.outputFacets(SYMLINKS, symlinks::put);
  }

  /** Gives an event the facets of these runs, the last of which wins. */
  void addTo(RunEvent.Builder event, Iterable<RunRecord> runs) {
    Map<String, JsonNode> latest = new HashMap<>();
    runs.forEach(run -> latest.putAll(byRun.getOrDefault(run.id(), Map.of())));
    event.jobFacets(facets(OF_JOB, latest)).runFacets(facets(OF_RUN, latest));
  }

  /** The dataset with its symlinks, which may be of any type. */
  Dataset.Builder dataset(DatasetName name) {
    JsonNode links = symlinks.get(name);
    return Dataset.named(name).facets(links == null ? List.of() : List.of(facet(SYMLINKS, links)));
  }

  private static List<Facet> facets(List<String> keys, Map<String, JsonNode> known) {
    return known.entrySet().stream()
        .filter(entry -> keys.contains(entry.getKey()))
        .map(entry -> facet(entry.getKey(), entry.getValue()))
        .collect(Collectors.toList());
  }

  private static Facet facet(String key, JsonNode sent) {
    Map<String, Object> fields =
        JSON.convertValue(sent, new TypeReference<Map<String, Object>>() {});
    fields.keySet().removeAll(Set.of("_producer", "_schemaURL"));
    return PlainFacet.of(key, sent.path("_schemaURL").asText(SchemaUrls.ANY_FACET), fields);
  }
}
