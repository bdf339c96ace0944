package io.emberline.facets.internal;

import static io.emberline.facets.PlainFacet.object;

import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the facets of the OpenLineage specification that are not part of a dataset's value. */
public final class StandardFacets {
  private static final String PARENT = SchemaUrls.standard("1-2-0", "ParentRunFacet");
  private static final String SQL = SchemaUrls.standard("1-1-0", "SQLJobFacet");
  private static final String JOB_TYPE = SchemaUrls.standard("2-0-4", "JobTypeJobFacet");
  private static final String CATALOG = SchemaUrls.standard("1-1-0", "CatalogDatasetFacet");
  private static final String STORAGE = SchemaUrls.standard("1-0-1", "StorageDatasetFacet");

  private StandardFacets() {}

  public static Facet parent(RunRef parent, @Nullable RunRef root) {
    Map<String, Object> fields = runAndJob(parent);
    if (root != null) {
      fields.put("root", runAndJob(root));
    }
    return PlainFacet.of("parent", PARENT, fields);
  }

  private static Map<String, Object> runAndJob(RunRef ref) {
    Map<String, Object> run = object("runId", ref.runId().toString());
    Map<String, Object> job = object("namespace", ref.namespace(), "name", ref.jobName());
    if (!ref.runFacets().isEmpty()) {
      run.put("facets", ref.runFacets());
    }
    if (!ref.jobFacets().isEmpty()) {
      job.put("facets", ref.jobFacets());
    }
    return object("run", run, "job", job);
  }

  public static Facet processingEngine(String sparkVersion, String agentVersion) {
    return PlainFacet.of(
        "processing_engine",
        SchemaUrls.standard("1-1-1", "ProcessingEngineRunFacet"),
        object(
            "version", sparkVersion, "name", "spark", "openlineageAdapterVersion", agentVersion));
  }

  public static Facet jobType(String processingType, String jobType) {
    return PlainFacet.of("jobType", JOB_TYPE, jobTypeFields(processingType, jobType));
  }

  /** The type of a streaming query, each of whose events stands alone with its running totals. */
  public static Facet streamingJobType(Duration interval) {
    Map<String, Object> fields = jobTypeFields("STREAMING", "SQL_JOB");
    fields.put(
        "emissionPattern",
        object(
            "eventTrigger", "PERIODIC",
            "eventContentMode", "COMPLETE_SNAPSHOT",
            "windowDuration", Math.max(1, interval.toSeconds())));
    return PlainFacet.of("jobType", JOB_TYPE, fields);
  }

  private static Map<String, Object> jobTypeFields(String processingType, String jobType) {
    return object("processingType", processingType, "integration", "SPARK", "jobType", jobType);
  }

  public static Facet sql(String query) {
    return PlainFacet.of("sql", SQL, object("query", query, "dialect", "spark"));
  }

  public static Facet errorMessage(String message, @Nullable String stackTrace) {
    return PlainFacet.of(
        "errorMessage",
        SchemaUrls.standard("1-0-1", "ErrorMessageRunFacet"),
        object("message", message, "programmingLanguage", "JAVA", "stackTrace", stackTrace));
  }

  static Facet extractionError(List<Problem> problems) {
    List<Object> errors = new ArrayList<>();
    for (Problem problem : problems) {
      errors.add(object("errorMessage", problem.message(), "code", problem.code()));
    }
    return PlainFacet.of(
        "extractionError",
        SchemaUrls.standard("1-1-2", "ExtractionErrorRunFacet"),
        object("totalTasks", errors.size(), "failedTasks", errors.size(), "errors", errors));
  }

  /** Each tag has a {@code key}, a {@code value} and a {@code source}. */
  public static Facet runTags(List<Map<String, Object>> tags) {
    return PlainFacet.of(
        "tags", SchemaUrls.standard("1-0-0", "TagsRunFacet"), object("tags", tags));
  }

  public static Facet jobTags(List<Map<String, Object>> tags) {
    return PlainFacet.of(
        "tags", SchemaUrls.standard("1-0-0", "TagsJobFacet"), object("tags", tags));
  }

  public static Facet ownership(Map<String, String> ownersByType) {
    List<Object> owners = new ArrayList<>();
    ownersByType.forEach((type, name) -> owners.add(object("name", name, "type", type)));
    return PlainFacet.of(
        "ownership", SchemaUrls.standard("1-0-1", "OwnershipJobFacet"), object("owners", owners));
  }

  /** The URIs lose any credentials here. */
  public static Facet catalog(
      String framework,
      String type,
      String name,
      @Nullable String metadataUri,
      @Nullable String warehouseUri) {
    return PlainFacet.of(
        "catalog",
        CATALOG,
        object(
            "framework",
            framework,
            "type",
            type,
            "name",
            name,
            "metadataUri",
            metadataUri,
            "warehouseUri",
            warehouseUri,
            "source",
            "spark"));
  }

  public static Facet storage(String layer, @Nullable String fileFormat) {
    return PlainFacet.of(
        "storage", STORAGE, object("storageLayer", layer, "fileFormat", fileFormat));
  }
}
