package io.emberline.cli.internal.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.collect.Lists;
import io.emberline.runs.internal.model.DatasetUse;
import io.emberline.runs.internal.model.ReportedFinding;
import io.emberline.runs.internal.model.RunRecord;
import io.emberline.runs.internal.model.Total;
import io.emberline.runs.internal.text.Units;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the page's script is given: an index read at once, and details read when asked for. */
final class PageData {
  private static final int RUNS_PER_CHUNK = 100;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final List<RunRecord> runs;
  private final Graph graph;

  PageData(List<RunRecord> runs, Graph graph) {
    this.runs = runs;
    this.graph = graph;
  }

  JsonNode index() {
    ObjectNode index = JSON.createObjectNode().put("runsPerChunk", RUNS_PER_CHUNK);
    index.put("width", Math.round(graph.width)).put("height", Math.round(graph.height));
    ArrayNode nodes = index.putArray("nodes");
    graph.nodes().forEach(node -> describe(node, nodes.addObject()));
    ArrayNode edges = index.putArray("edges");
    graph.edges().forEach(edge -> describe(edge, edges.addObject()));
    Map<String, Integer> positions = new HashMap<>();
    runs.forEach(run -> positions.put(run.id(), positions.size()));
    ArrayNode list = index.putArray("runs");
    for (RunRecord run : runs) {
      ObjectNode json = list.addObject();
      summarise(run, json);
      run.parentId().map(positions::get).ifPresent(parent -> json.put("parent", parent));
    }
    return index;
  }

  /** A view that builds each chunk when it is asked for. */
  List<JsonNode> chunks() {
    return Lists.transform(Lists.partition(runs, RUNS_PER_CHUNK), this::details);
  }

  private static void describe(Node node, ObjectNode json) {
    json.put("namespace", node.name.namespace()).put("name", node.name.name());
    json.put("title", node.title()).put("subtitle", node.subtitle());
    json.put("x", Math.round(node.x)).put("y", Math.round(node.y));
    json.put("width", node.width()).put("height", Node.HEIGHT);
    if (node instanceof Node.Job) {
      Node.Job job = (Node.Job) node;
      json.put("kind", "job").put("status", job.latest.name()).put("findings", job.findings);
      return;
    }
    Node.Dataset dataset = (Node.Dataset) node;
    json.put("kind", "dataset").put("location", node.name.location()).put("table", dataset.table);
    ArrayNode columns = json.putArray("columns");
    dataset.columns.forEach(column -> columns.addArray().add(column.name()).add(column.type()));
    if (dataset.columnLineage != null) {
      json.putRawValue("lineage", new RawValue(dataset.columnLineage));
    }
  }

  private static void describe(Edge edge, ObjectNode json) {
    json.put("from", edge.from.index).put("to", edge.to.index).put("moved", edge.moved());
    edge.label().forEach(json.putArray("label")::add);
    json.put("x", Math.round(edge.labelX)).put("y", Math.round(edge.labelY));
    json.put("width", edge.labelWidth());
    ArrayNode route = json.putArray("route");
    edge.route.forEach(coordinate -> route.add(Math.round(coordinate)));
  }

  private void summarise(RunRecord run, ObjectNode json) {
    json.put("id", run.id()).put("name", run.job().name()).put("action", run.action());
    json.put("status", run.status().name()).put("job", graph.indexOfJob(run));
    if (run.application()) {
      json.put("application", true);
    }
    run.start().ifPresent(start -> json.put("start", start.toEpochMilli()));
    json.put("end", run.lastSeen().toEpochMilli());
    run.millis().ifPresent(millis -> json.put("millis", millis));
    json.put("rowsIn", rows(run.inputs()));
    json.put("rowsOut", rows(run.hasCommitted() ? run.outputs() : List.of()));
    ArrayNode findings = json.putArray("findings");
    for (ReportedFinding finding : run.findings()) {
      ObjectNode entry = findings.addObject();
      entry.put("kind", finding.kind()).put("message", finding.message());
      finding.stageId().ifPresent(stage -> entry.put("stageId", stage));
    }
  }

  private JsonNode details(List<RunRecord> chunk) {
    ArrayNode details = JSON.createArrayNode();
    for (RunRecord run : chunk) {
      ObjectNode json = details.addObject().put("committed", run.hasCommitted());
      run.error().ifPresent(error -> json.put("error", error.message()));
      run.error().flatMap(error -> error.cause()).ifPresent(cause -> json.put("cause", cause));
      run.gaps().forEach(json.putArray("gaps")::add);
      run.facets().forEach((name, facet) -> json.putRawValue(name, new RawValue(facet)));
      ArrayNode inputs = json.putArray("inputs");
      run.inputs().forEach(input -> describe(input, inputs.addObject()));
      ArrayNode outputs = json.putArray("outputs");
      run.outputs().forEach(output -> describe(output, outputs.addObject()));
    }
    return details;
  }

  private void describe(DatasetUse use, ObjectNode json) {
    json.put("node", graph.dataset(use).index);
    use.volume().rows().ifPresent(rows -> json.put("rows", Units.number(rows)));
    use.volume().bytes().ifPresent(bytes -> json.put("bytes", Units.bytes(bytes)));
    use.volume().files().ifPresent(files -> json.put("files", Units.number(files)));
    use.lifecycle().ifPresent(change -> json.put("lifecycle", change));
    use.rowChangesInWords().ifPresent(changes -> json.put("rowChanges", changes));
    use.facets()
        .forEach(
            (name, facet) -> {
              if (!name.equals("columnLineage")) {
                json.set(name, withExactSnapshotId(facet));
              }
            });
  }

  /** A JavaScript number holds 53 bits, so the id travels as text. */
  private static JsonNode withExactSnapshotId(String facet) {
    try {
      ObjectNode json = JSON.readValue(facet, ObjectNode.class);
      JsonNode id = json.path("snapshotId");
      if (id.isNumber()) {
        json.put(
            "snapshotId", id.asText() + (id.isIntegralNumber() ? "" : " (rounded by its sender)"));
      }
      return json;
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("a facet that was parsed once no longer parses", e);
    }
  }

  private static String rows(List<DatasetUse> uses) {
    Total rows = new Total();
    uses.forEach(use -> rows.add(use.volume().rows()));
    return rows.format(Units::number);
  }
}
