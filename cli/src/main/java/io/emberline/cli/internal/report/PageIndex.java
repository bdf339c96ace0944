package io.emberline.cli.internal.report;

import static io.emberline.cli.internal.report.IndexRows.object;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.emberline.cli.internal.check.Alert;
import io.emberline.cli.internal.check.Assessment;
import io.emberline.cli.internal.check.Point;
import io.emberline.cli.internal.check.Series;
import io.emberline.cli.internal.flows.SchemaVersion;
import io.emberline.cli.internal.flows.Side;
import io.emberline.cli.internal.lineage.LineageGraph;
import io.emberline.cli.internal.rules.AlertKind;
import io.emberline.facets.DatasetName;
import io.emberline.facets.SchemaField;
import io.emberline.facets.internal.read.RunRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What the page knows of every run and dataset: the index, the lineage, and each one's history. */
final class PageIndex {
  private static final int RECENT_POINTS = 30;
  private static final int ROWS_PACKED_TOGETHER = 5_000;

  private final List<RunRecord> runs;
  private final int omittedRuns;
  private final Assessment assessment;
  private final IndexRows rows;
  private final LineageGraph lineage;
  private final ListMultimap<DatasetName, Series> history;
  private final Optional<ObjectNode> picture;

  /** The assessment may also cover runs that are older than these, and are omitted. */
  PageIndex(List<RunRecord> runs, int omittedRuns, Assessment assessment) {
    this.runs = runs;
    this.omittedRuns = omittedRuns;
    this.assessment = assessment;
    rows = new IndexRows(runs);
    lineage = LineageGraph.of(runs);
    history = Multimaps.index(assessment.series(), Series::dataset);
    picture = GraphLayout.arrange(BoxGraph.of(runs, lineage, rows));
  }

  int datasetCount() {
    return rows.datasets.values().size();
  }

  EarlierRuns earlierRuns() {
    return rows.earlier;
  }

  boolean hasPicture() {
    return picture.isPresent();
  }

  List<DataBlock> blocks() throws IOException {
    List<DataBlock> blocks = new ArrayList<>();
    blocks.add(new DataBlock("index", this::writeIndex));
    blocks.add(new DataBlock("lineage", new LineageSteps(lineage, rows.datasets)::writeTo));
    for (DatasetName dataset : rows.datasets.values()) {
      String id = "history-" + rows.datasets.of(dataset);
      blocks.add(new DataBlock(id, json -> writeHistory(dataset, json)));
    }
    return blocks;
  }

  private void writeIndex(JsonGenerator json) throws IOException {
    json.writeStartObject();
    // The runs go first, since writing them numbers their jobs and schemas.
    writePacked(json, "runs", runs, rows::run);
    writeList(json, "jobs", rows.jobs.values(), PageIndex::job);
    writeList(json, "schemas", rows.schemas.values(), PageIndex::schema);
    writeList(json, "datasets", rows.datasets.values(), this::dataset);
    writeList(json, "alerts", Iterables.filter(assessment.alerts(), this::isShown), rows::alert);
    json.writeBooleanField("judged", assessment.series().stream().anyMatch(PageIndex::hasBand));
    json.writeNumberField("omittedRuns", omittedRuns);
    if (picture.isPresent()) {
      json.writeObjectField("picture", picture.get());
    }
    json.writeEndObject();
  }

  private void writeHistory(DatasetName dataset, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeArrayFieldStart("series");
    for (Series series : seriesOf(dataset)) {
      json.writeStartObject();
      json.writeStringField("application", series.application().name());
      json.writeBooleanField("written", isWritten(series));
      writePacked(json, "points", pointsOf(series), point -> rows.point(series, point));
      json.writeEndObject();
    }
    json.writeEndArray();
    List<SchemaVersion> versions = SchemaHistory.of(history.get(dataset));
    writeList(
        json,
        "versions",
        Iterables.filter(versions, version -> rows.hasRun(version.run().id())),
        rows::version);
    json.writeEndObject();
  }

  /** Writes come first, and of those the longest series. */
  private List<Series> seriesOf(DatasetName dataset) {
    return history.get(dataset).stream()
        .filter(series -> series.points().stream().anyMatch(this::isShown))
        .sorted(
            Comparator.comparing(PageIndex::isWritten)
                .thenComparingInt(series -> series.points().size())
                .reversed())
        .collect(toList());
  }

  private static boolean hasBand(Series series) {
    return series.points().stream()
        .anyMatch(point -> point.expectedRows().or(point::expectedMillis).isPresent());
  }

  private static boolean isWritten(Series series) {
    return series.side() == Side.WRITTEN;
  }

  private List<Point> pointsOf(Series series) {
    return series.points().stream().filter(this::isShown).collect(toList());
  }

  private boolean isShown(Point point) {
    return point.runs().stream().allMatch(run -> rows.hasRun(run.id()));
  }

  /** The page lists failures by themselves, with their cause. */
  private boolean isShown(Alert alert) {
    return alert.kind() != AlertKind.FAILED && rows.hasRun(alert.runId());
  }

  private static JsonNode job(RecurringJob job) {
    ObjectNode json = object().put("title", job.title()).put("application", job.application());
    return job.isApplication() ? json.put("isApplication", true) : json;
  }

  private static JsonNode schema(List<SchemaField> columns) {
    ArrayNode json = JsonNodeFactory.instance.arrayNode();
    columns.forEach(column -> json.addArray().add(column.name()).add(column.type()));
    return json;
  }

  private JsonNode dataset(DatasetName name) {
    ObjectNode json = object().put("title", lineage.label(name)).put("location", name.location());
    ArrayNode recentRows = json.putArray("recentRows");
    List<Point> points = seriesOf(name).stream().findFirst().map(this::pointsOf).orElse(List.of());
    for (Point point : points.subList(Math.max(0, points.size() - RECENT_POINTS), points.size())) {
      point.rows().ifPresent(recentRows::add);
    }
    return json;
  }

  private static <T> void writePacked(
      JsonGenerator json, String field, List<T> items, Function<T, JsonNode> describe)
      throws IOException {
    writeList(
        json,
        field,
        Lists.partition(items, ROWS_PACKED_TOGETHER),
        part -> PackedRows.of(part.stream().map(describe).collect(toList())));
  }

  /** One item at a time, since the tree of a long list would not fit into memory. */
  private static <T> void writeList(
      JsonGenerator json, String field, Iterable<T> items, Function<T, JsonNode> describe)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (T item : items) {
      json.writeTree(describe.apply(item));
    }
    json.writeEndArray();
  }
}
