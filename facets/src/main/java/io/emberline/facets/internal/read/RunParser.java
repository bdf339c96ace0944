package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.emberline.facets.RowChanges;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.BoundedMap;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what one event says about its run. Not for several threads at once. */
public final class RunParser {
  private static final List<String> RUN_FACETS =
      List.of("emberline_stages", "emberline_usage", "sql");
  private static final List<String> DATASET_FACETS =
      List.of("columnLineage", "version", "icebergScanReport", "icebergCommitReport");
  private static final String REFERENCE_PRODUCER = "https://github.com/OpenLineage/";

  /** The names that Spark's start scripts give, and the main classes, which are the default. */
  private static final Pattern SERVER =
      Pattern.compile("(?i)spark.?connect.?server|thrift.?(?:jdbc.?odbc.?)?server");

  private static final int SHARED_VALUES = 10_000;
  private static final int DESCRIPTION_LENGTH = 200;

  private final Retention retention;

  /** Thousands of runs name the same few datasets and schemas, so they share one copy. */
  private final Map<Name, Name> names = new BoundedMap<>(SHARED_VALUES);

  private final Map<Name, Name> stableNames = new BoundedMap<>(SHARED_VALUES);
  private final Map<List<Column>, List<Column>> schemas = new BoundedMap<>(SHARED_VALUES);
  private final Map<List<ColumnInput>, List<ColumnInput>> lineages =
      new BoundedMap<>(SHARED_VALUES);
  private final Map<String, String> texts = new BoundedMap<>(SHARED_VALUES);

  public RunParser(Retention retention) {
    this.retention = retention;
  }

  /** The event must have a run. */
  public RunRecord parse(JsonNode event, Instant time) {
    JsonNode facets = event.at("/run/facets");
    JsonNode jobFacets = event.at("/job/facets");
    JsonNode jobType = jobFacets.path("jobType");
    JsonNode stages = facets.path("emberline_stages");
    JsonNode ending = facets.path("emberline_ending");
    String type = event.path("eventType").asText();
    Optional<String> sql = Fields.text(jobFacets.at("/sql/query"));
    boolean application = jobType.path("jobType").asText().equals("APPLICATION");
    Name job = name(event.path("job"));
    Optional<String> parentName = Fields.text(facets.at("/parent/job/name")).map(this::shared);
    Name owner = application ? job : parentName.map(name -> Name.of("", name)).orElse(job);
    return RunRecord.builder()
        .id(event.at("/run/runId").asText())
        .job(job)
        .application(application)
        .stream(jobType.path("processingType").asText().equals("STREAMING"))
        .spark(
            jobType.path("integration").asText(facets.has("parent") ? "SPARK" : "").equals("SPARK"))
        .parentId(Fields.text(facets.at("/parent/run/runId")).map(this::shared))
        .parentName(parentName)
        .applicationName(stable(owner).name())
        .status(Status.after(type))
        .endingSeen(ending.path("seen").asBoolean(true))
        .endingReason(Fields.text(ending.path("reason")).map(RunError::gist).map(this::shared))
        .alwaysCompletes(
            event.path("producer").asText().startsWith(REFERENCE_PRODUCER)
                && !facets.has("emberline_usage"))
        .ofServer(facets.has("emberline_session") || (application && isServer(job, facets)))
        .start(type.equals("START") ? Optional.of(time) : Optional.empty())
        .lastSeen(time)
        .codeLine(CodeLine.of(facets))
        .description(description(facets))
        .sql(sql.filter(text -> retention == Retention.EVERYTHING).map(this::shared))
        .sqlVerb(sql.flatMap(RunTitles::verb))
        .inputs(RunRecord.merged(Fields.each(event.path("inputs"), use -> use(use, "input"))))
        .outputs(RunRecord.merged(Fields.each(event.path("outputs"), use -> use(use, "output"))))
        .findings(Fields.each(stages.path("findings"), ReportedFinding::of))
        .timings(facet(stages, json -> Timings.of(json, retention)))
        .usage(facet(facets.path("emberline_usage"), ResourceUse::of))
        .gaps(
            Fields.each(
                facets.at("/extractionError/errors"),
                gap -> RunError.gist(gap.path("errorMessage").asText())))
        .error(RunError.of(facets.path("errorMessage"), retention))
        .facets(asText(RUN_FACETS, facets, jobFacets))
        .build();
  }

  private DatasetUse use(JsonNode dataset, String side) {
    JsonNode facets = dataset.path("facets");
    JsonNode ofUse = dataset.path(side + "Facets");
    JsonNode statistics = ofUse.path(side + "Statistics");
    JsonNode quality = eitherPlace("dataQualityMetrics", ofUse, facets);
    JsonNode links = facets.at("/symlinks/identifiers");
    boolean withSchemas = retention.includes(Retention.SCHEMAS);
    Name name = name(dataset);
    return DatasetUse.builder()
        .name(name)
        .stableName(stable(name))
        .table(table(links))
        .shortName(
            shared(shortName(table(links).map(table -> stable(Name.of("", table))), stable(name))))
        .symlinks(Fields.each(links, this::name))
        .volume(
            Volume.of(
                Fields.count(statistics.path("rowCount")),
                Fields.count(statistics.path("size")),
                Fields.count(statistics.path("fileCount"))))
        .rowChanges(rowChanges(ofUse.path("emberline_rowChanges")))
        .lifecycle(Fields.text(facets.at("/lifecycleStateChange/lifecycleStateChange")))
        .subset(Subsets.parts(ofUse.path("subset").path(side + "Condition")))
        .version(Fields.text(facets.at("/version/datasetVersion")))
        .newestFileMillis(
            Fields.count(
                eitherPlace("emberline_freshness", ofUse, facets).path("newestFileMillis")))
        .columns(withSchemas ? shared(schemas, Column.all(facets.path("schema"))) : List.of())
        .nullCounts(withSchemas ? nullCounts(quality) : Map.of())
        .nullCountRows(Fields.count(quality.path("rowCount")))
        .columnLineage(
            retention.includes(Retention.LINEAGE)
                ? shared(lineages, ColumnInput.all(facets.path("columnLineage")))
                : List.of())
        .facets(asText(DATASET_FACETS, facets, ofUse))
        .build();
  }

  private static boolean isServer(Name job, JsonNode facets) {
    String ofSpark = facets.at("/spark_applicationDetails/appName").asText();
    return SERVER.matcher(job.name()).find() || SERVER.matcher(ofSpark).find();
  }

  /** Delta describes its own jobs, and its words would hide the user's. */
  private static Optional<String> description(JsonNode facets) {
    JsonNode origin = facets.path("emberline_origin");
    return (origin.isObject()
            ? Fields.text(origin.path("description"))
            : Fields.text(facets.at("/spark_jobDetails/jobDescription"))
                .filter(text -> !text.matches("(?s)(?:Delta:|MERGE operation|Listing leaf) .*")))
        .map(text -> Fields.shortened(text.strip().replaceAll("\\s+", " "), DESCRIPTION_LENGTH));
  }

  private static String shortName(Optional<Name> table, Name path) {
    return table.map(Name::name).orElseGet(path::lastSegments);
  }

  private Optional<String> table(JsonNode links) {
    for (JsonNode link : links) {
      if (link.path("type").asText().equals("TABLE")) {
        return Fields.text(link.path("name")).map(this::shared);
      }
    }
    return Optional.empty();
  }

  private static Optional<RowChanges> rowChanges(JsonNode facet) {
    return Optional.ofNullable(
        RowChanges.of(
            boxed(facet.path("inserted")),
            boxed(facet.path("updated")),
            boxed(facet.path("deleted")),
            boxed(facet.path("copied"))));
  }

  private static @Nullable Long boxed(JsonNode value) {
    OptionalLong count = Fields.count(value);
    return count.isPresent() ? count.getAsLong() : null;
  }

  private Map<String, Long> nullCounts(JsonNode quality) {
    Map<String, Long> counts = new HashMap<>();
    for (Map.Entry<String, JsonNode> column : quality.path("columnMetrics").properties()) {
      Fields.count(column.getValue().path("nullCount"))
          .ifPresent(count -> counts.put(shared(column.getKey()), count));
    }
    return Map.copyOf(counts);
  }

  /** As text, a facet takes a fraction of the memory of its tree. */
  private Map<String, String> asText(List<String> wanted, JsonNode first, JsonNode second) {
    if (retention != Retention.EVERYTHING) {
      return Map.of();
    }
    Map<String, String> picked = new HashMap<>();
    for (String name : wanted) {
      JsonNode found = eitherPlace(name, first, second);
      if (found.isObject()) {
        ObjectNode facet = JsonNodeFactory.instance.objectNode();
        facet.setAll((ObjectNode) found);
        facet.remove(List.of("_producer", "_schemaURL"));
        String text = facet.toString();
        picked.put(name, name.startsWith("emberline_") ? text : shared(text));
      }
    }
    return Map.copyOf(picked);
  }

  private static JsonNode eitherPlace(String facet, JsonNode first, JsonNode second) {
    return first.has(facet) ? first.path(facet) : second.path(facet);
  }

  private static <T> Optional<T> facet(JsonNode json, Function<JsonNode, T> read) {
    return json.isObject() ? Optional.of(read.apply(json)) : Optional.empty();
  }

  private Name name(JsonNode json) {
    return shared(names, Name.of(json));
  }

  private Name stable(Name name) {
    return stableNames.computeIfAbsent(name, Name::folded);
  }

  private String shared(String text) {
    return shared(texts, text);
  }

  private static <T> T shared(Map<T, T> known, T value) {
    return known.computeIfAbsent(value, Function.identity());
  }
}
