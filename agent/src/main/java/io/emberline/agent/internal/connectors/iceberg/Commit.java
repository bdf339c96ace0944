package io.emberline.agent.internal.connectors.iceberg;

import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.SchemaUrls;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One snapshot that Iceberg made, as its summary and, where we heard it, its report tell. */
final class Commit {
  private static final String REPORT_SCHEMA =
      SchemaUrls.standard("1-0-2", "IcebergCommitReportOutputDatasetFacet");
  private static final Member TABLE_NAME = Member.method("tableName");
  private static final Member OPERATION = Member.method("operation");
  private static final Member SNAPSHOT_ID = Member.method("snapshotId");
  private static final Member SEQUENCE_NUMBER = Member.method("sequenceNumber");
  private static final Member SUMMARY = Member.method("summary");
  private static final Member METRICS = Member.method("commitMetrics");
  private static final Member DURATION = Member.method("totalDuration");
  private static final Member ATTEMPTS = Member.method("attempts");
  private static final Member METADATA = Member.method("metadata");
  private static final Set<String> ENVIRONMENT =
      Set.of("engine-name", "engine-version", "iceberg-version", "app-id", "app-name");

  /** Each of the report's counters, then the key under which a summary holds it. */
  private static final List<String> COUNTERS =
      List.of(
          "addedDataFiles",
          "added-data-files",
          "removedDataFiles",
          "deleted-data-files",
          "totalDataFiles",
          "total-data-files",
          "addedDeleteFiles",
          "added-delete-files",
          "addedEqualityDeleteFiles",
          "added-equality-delete-files",
          "addedPositionalDeleteFiles",
          "added-position-delete-files",
          "addedDVs",
          "added-dvs",
          "removedDeleteFiles",
          "removed-delete-files",
          "removedEqualityDeleteFiles",
          "removed-equality-delete-files",
          "removedPositionalDeleteFiles",
          "removed-position-delete-files",
          "removedDVs",
          "removed-dvs",
          "totalDeleteFiles",
          "total-delete-files",
          "addedRecords",
          "added-records",
          "removedRecords",
          "deleted-records",
          "totalRecords",
          "total-records",
          "addedFilesSizeInBytes",
          "added-files-size",
          "removedFilesSizeInBytes",
          "removed-files-size",
          "totalFilesSizeInBytes",
          "total-files-size",
          "addedPositionalDeletes",
          "added-position-deletes",
          "removedPositionalDeletes",
          "removed-position-deletes",
          "totalPositionalDeletes",
          "total-position-deletes",
          "addedEqualityDeletes",
          "added-equality-deletes",
          "removedEqualityDeletes",
          "removed-equality-deletes",
          "totalEqualityDeletes",
          "total-equality-deletes");

  final String tableName;
  final long snapshotId;
  private final long sequenceNumber;
  private final String operation;
  private final Map<String, String> summary;
  private volatile @Nullable Object report;

  /** The table, for a commit whose statement has none in its plan. */
  volatile @Nullable V2Table table;

  /** Takes a {@code CreateSnapshotEvent}. */
  Commit(Object event) {
    tableName = TABLE_NAME.get(event, String.class);
    snapshotId = SNAPSHOT_ID.get(event, Long.class);
    sequenceNumber = SEQUENCE_NUMBER.get(event, Long.class);
    operation = OPERATION.get(event, String.class);
    summary = Scala.options(SUMMARY.find(event));
  }

  /** Takes any {@code MetricsReport}, and says whether it was this commit's. */
  boolean take(Object metricsReport) {
    boolean isOwn =
        METRICS.existsOn(metricsReport) && SNAPSHOT_ID.get(metricsReport, Long.class) == snapshotId;
    if (isOwn) {
      report = metricsReport;
    }
    return isOwn;
  }

  /** A summary leaves out the changes that are zero. */
  long count(String key) {
    return Long.parseLong(summary.getOrDefault(key, "0"));
  }

  /** Returns the data files that it added. */
  Volume volume(Object icebergTable) {
    long files = count("added-data-files");
    // The summary's size covers delete files too, and is missing where whole manifests were added.
    boolean isSummed = count("added-delete-files") == 0 && summary.containsKey("added-files-size");
    OptionalLong bytes =
        files == 0 || isSummed
            ? OptionalLong.of(files == 0 ? 0 : count("added-files-size"))
            : DataFiles.addedBytes(icebergTable, snapshotId);
    return Volume.of(OptionalLong.of(count("added-records")), bytes, OptionalLong.of(files));
  }

  Facet facet() {
    Object heard = report;
    Object metrics = METRICS.find(heard);
    Map<String, Object> figures =
        PlainFacet.object(
            "totalDuration",
            MetricResults.millis(DURATION.find(metrics)),
            "attempts",
            MetricResults.count(ATTEMPTS.find(metrics)));
    for (int i = 0; i < COUNTERS.size(); i += 2) {
      if (summary.containsKey(COUNTERS.get(i + 1))) {
        figures.put(COUNTERS.get(i), count(COUNTERS.get(i + 1)));
      }
    }
    Map<String, String> metadata =
        MetricResults.metadata(heard != null ? METADATA.find(heard) : summary);
    if (heard == null) {
      metadata.keySet().retainAll(ENVIRONMENT);
    }
    return PlainFacet.of(
        "icebergCommitReport",
        REPORT_SCHEMA,
        PlainFacet.object(
            "snapshotId",
            snapshotId,
            "sequenceNumber",
            sequenceNumber,
            "operation",
            operation,
            "commitMetrics",
            figures,
            "metadata",
            metadata));
  }
}
