package io.emberline.cli.internal.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import io.emberline.facets.internal.read.Name;
import java.util.List;

/** The bulky parts of an event, which the page shows for one run at a time. */
enum DetailPart {
  ERROR("error"),
  STACK_TRACE("stackTrace"),
  SQL("sql"),
  STAGES("stages"),
  USAGE("usage"),
  ICEBERG("iceberg");

  private static final int LONGEST_TEXT = 100_000;

  /** Of {@code Detail} in the page's {@code types.d.ts}. */
  final String field;

  DetailPart(String field) {
    this.field = field;
  }

  /** A missing node if the event does not have this part. */
  JsonNode in(JsonNode event) {
    JsonNode runFacets = event.path("run").path("facets");
    switch (this) {
      case ERROR:
        return text(runFacets.path("errorMessage").path("message"));
      case STACK_TRACE:
        return text(runFacets.path("errorMessage").path("stackTrace"));
      case SQL:
        return text(event.path("job").path("facets").path("sql").path("query"));
      case STAGES:
        return facet(runFacets.path("emberline_stages"));
      case USAGE:
        return facet(runFacets.path("emberline_usage"));
      case ICEBERG:
        return icebergReports(event);
    }
    throw new AssertionError(this);
  }

  private static JsonNode text(JsonNode value) {
    return value.isTextual()
        ? TextNode.valueOf(Ascii.truncate(value.asText(), LONGEST_TEXT, "..."))
        : MissingNode.getInstance();
  }

  private static JsonNode facet(JsonNode value) {
    return value.isObject() ? withoutRepeats(value) : MissingNode.getInstance();
  }

  /** A copy without what every facet says, and without the findings, which the index has. */
  private static ObjectNode withoutRepeats(JsonNode facet) {
    ObjectNode copy = JsonNodeFactory.instance.objectNode();
    copy.setAll((ObjectNode) facet);
    return copy.remove(List.of("_producer", "_schemaURL", "findings"));
  }

  private static JsonNode icebergReports(JsonNode event) {
    ArrayNode reports = JsonNodeFactory.instance.arrayNode();
    event.path("inputs").forEach(input -> addReport("Scan", input, "inputFacets", reports));
    event.path("outputs").forEach(output -> addReport("Commit", output, "outputFacets", reports));
    return reports.isEmpty() ? MissingNode.getInstance() : reports;
  }

  private static void addReport(String kind, JsonNode dataset, String side, ArrayNode reports) {
    String name = "iceberg" + kind + "Report";
    JsonNode found = dataset.path(dataset.path(side).has(name) ? side : "facets").path(name);
    if (!found.isObject()) {
      return;
    }
    ObjectNode facet = withoutRepeats(found);
    JsonNode id = facet.path("snapshotId");
    if (id.isNumber()) {
      // A JavaScript number holds 53 bits, so the id travels as text.
      String caveat = id.isIntegralNumber() ? "" : " (rounded by its sender)";
      facet.put("snapshotId", id.asText() + caveat);
    }
    ObjectNode report = reports.addObject().put("kind", kind);
    report.put("table", Name.of(dataset).location()).set("facet", facet);
  }
}
