package io.emberline.cli.internal.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterables;
import io.emberline.cli.internal.input.Event;
import io.emberline.facets.internal.read.Name;
import io.emberline.facets.internal.read.RunRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Remembers the facets by which a catalog files a job and its datasets. DataHub takes an event
 * without them to say that the pipeline has no owners, and that a table is only a path.
 */
final class CatalogFacets implements Consumer<Event> {
  private static final Map<String, List<String>> OF_PIPELINE =
      Map.of("job", List.of("ownership", "tags"), "run", List.of("processing_engine"));

  private final Map<String, ObjectNode> byRun = new HashMap<>();
  private final Map<Name, JsonNode> symlinks = new HashMap<>();
  private final Interner<ObjectNode> shared = Interners.newStrongInterner();

  @Override
  public void accept(Event event) {
    JsonNode json = event.json();
    String run = json.at("/run/runId").asText();
    ObjectNode kept = JsonNodeFactory.instance.objectNode();
    copy(byRun.getOrDefault(run, kept), kept);
    copy(json, kept);
    byRun.put(run, shared.intern(kept));
    for (JsonNode dataset : Iterables.concat(json.path("inputs"), json.path("outputs"))) {
      JsonNode links = dataset.at("/facets/symlinks");
      if (links.isObject()) {
        symlinks.put(Name.of(dataset), links);
      }
    }
  }

  /** Gives an event the facets of these runs, the last of which wins, and those of its inputs. */
  void addTo(ObjectNode event, Iterable<RunRecord> runs) {
    runs.forEach(run -> copy(byRun.getOrDefault(run.id(), event), event));
    for (JsonNode input : event.path("inputs")) {
      JsonNode links = symlinks.get(Name.of(input));
      if (links != null) {
        input.withObject("/facets").set("symlinks", links);
      }
    }
  }

  private static void copy(JsonNode from, ObjectNode to) {
    OF_PIPELINE.forEach(
        (owner, names) -> {
          for (String name : names) {
            JsonNode facet = from.path(owner).path("facets").path(name);
            if (facet.isObject()) {
              to.withObject("/" + owner + "/facets").set(name, facet);
            }
          }
        });
  }
}
