package io.emberline.agent.internal.connectors.iceberg;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Scan;
import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Rdds;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.SchemaUrls;
import io.emberline.settings.internal.Redactor;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/**
 * Measures a scan of an Iceberg table, and gives the report that this very scan was planned with.
 */
final class IcebergScans {
  private static final String REPORT_SCHEMA =
      SchemaUrls.standard("1-0-1", "IcebergScanReportInputDatasetFacet");
  private static final Member SCAN = Member.method("scan");
  private static final Member REPORT = Member.field("scanReportSupplier");
  private static final Member TASK_GROUP = Member.method("taskGroup");
  private static final Member TABLE = Member.method("table");
  private static final Member TASKS = Member.method("tasks");
  private static final Member FILE = Member.method("file");
  private static final Member LOCATION = Member.method("location");
  private static final Member FILE_SIZE = Member.method("fileSizeInBytes");
  private static final Member SNAPSHOT_ID = Member.method("snapshotId");
  private static final Member SCHEMA_ID = Member.method("schemaId");
  private static final Member FILTER = Member.method("filter");
  private static final Member FIELDS = Member.method("projectedFieldNames");
  private static final Member METADATA = Member.method("metadata");
  private static final Member METRICS = Member.method("scanMetrics");
  private static final Member PLANNING = Member.method("totalPlanningDuration");
  private static final Map<String, Member> COUNTERS =
      counters(
          "resultDataFiles",
          "resultDeleteFiles",
          "totalDataManifests",
          "totalDeleteManifests",
          "scannedDataManifests",
          "skippedDataManifests",
          "totalFileSizeInBytes",
          "totalDeleteFileSizeInBytes",
          "skippedDataFiles",
          "skippedDeleteFiles",
          "scannedDeleteManifests",
          "skippedDeleteManifests",
          "indexedDeleteFiles",
          "equalityDeleteFiles",
          "positionalDeleteFiles");

  private IcebergScans() {}

  private static Map<String, Member> counters(String... names) {
    Map<String, Member> counters = new LinkedHashMap<>();
    for (String name : names) {
      counters.put(name, Member.method(name));
    }
    return counters;
  }

  static Dataset measure(Dataset table, Scan scan, Problems problems) {
    if (Scala.className(scan.node()).equals("LocalTableScanExec")) {
      return table; // an aggregate that was answered from metadata
    }
    Volume files =
        problems.attempt(
            "count the files of an Iceberg scan",
            () -> filesOf(Rdds.inputPartitions(scan.inputRdd())));
    Dataset read =
        table.withVolume((files == null ? Volume.UNMEASURED : files).withRows(scan.rows()));
    Dataset reported = problems.attempt("read Iceberg's scan report", () -> withReport(read, scan));
    return reported != null ? reported : read;
  }

  /** Returns the table that a frame's RDD scans, or null if it is no Iceberg table. */
  static @Nullable List<Dataset> behind(RDD<?> leaf, Context context) {
    List<List<Object>> partitions = Rdds.inputPartitions(leaf);
    Object first =
        partitions == null
            ? null
            : partitions.stream().flatMap(List::stream).findFirst().orElse(null);
    if (first == null || !Scala.className(first).equals("SparkInputPartition")) {
      return null;
    }
    String location = LOCATION.get(TABLE.get(first), String.class);
    return List.of(
        context.names().at(context.qualify(location)).volume(filesOf(partitions)).build());
  }

  /** The report's own counts are from before runtime filtering. */
  private static Volume filesOf(@Nullable List<List<Object>> partitions) {
    if (partitions == null) {
      return Volume.UNMEASURED;
    }
    Set<String> files = new HashSet<>();
    long bytes = 0;
    for (List<Object> group : partitions) {
      for (Object partition : group) {
        for (Object task : TASKS.list(TASK_GROUP.get(partition), Object.class)) {
          Object file = FILE.get(task);
          bytes +=
              files.add(LOCATION.get(file, String.class)) ? FILE_SIZE.get(file, Long.class) : 0;
        }
      }
    }
    return Volume.ofFiles(bytes, files.size());
  }

  /** An empty table, an incremental read and a micro-batch have no report. */
  private static Dataset withReport(Dataset read, Scan scan) {
    Object supplier =
        Scala.className(scan.node()).equals("BatchScanExec")
            ? REPORT.find(SCAN.get(scan.node()))
            : null;
    Object report = supplier == null ? null : ((Supplier<?>) supplier).get();
    if (report == null) {
      return read;
    }
    Object metrics = METRICS.get(report);
    Map<String, Object> figures =
        PlainFacet.object("totalPlanningDuration", MetricResults.millis(PLANNING.find(metrics)));
    COUNTERS.forEach(
        (name, counter) ->
            figures.putAll(PlainFacet.object(name, MetricResults.count(counter.find(metrics)))));
    String filter = FILTER.get(report).toString();
    Facet facet =
        PlainFacet.of(
            "icebergScanReport",
            REPORT_SCHEMA,
            PlainFacet.object(
                "snapshotId", SNAPSHOT_ID.get(report),
                "filterDescription", filter.equals("true") ? "" : Redactor.PATTERNS.mask(filter),
                "schemaId", SCHEMA_ID.get(report),
                "projectedFieldNames", FIELDS.list(report, String.class),
                "scanMetrics", figures,
                "metadata", MetricResults.metadata(METADATA.find(report))));
    return read.toBuilder()
        .version(SNAPSHOT_ID.get(report).toString())
        .reports(List.of(facet))
        .build();
  }
}
