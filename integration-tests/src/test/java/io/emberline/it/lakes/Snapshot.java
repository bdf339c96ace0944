package io.emberline.it.lakes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;

/** A snapshot as an Iceberg table's own metadata tables describe it. */
final class Snapshot {
  final String id;
  final Map<String, String> summary;

  /** The data files that it added, measured on disk. */
  final Figures added;

  private Snapshot(SparkApp spark, String table, Row row) {
    id = Long.toString(row.getLong(0));
    summary = row.getJavaMap(1);
    added =
        Figures.ofParquet(
            spark
                .sql(
                    "SELECT DISTINCT data_file.file_path FROM "
                        + table
                        + ".all_entries WHERE status = 1 AND data_file.content = 0 AND snapshot_id = "
                        + id)
                .collectAsList()
                .stream()
                .map(file -> Paths.get(file.getString(0).replaceFirst("^file:", "")))
                .collect(Collectors.toList()));
  }

  static List<Snapshot> all(SparkApp spark, String table) {
    return rows(spark, table).stream()
        .map(row -> new Snapshot(spark, table, row))
        .collect(Collectors.toList());
  }

  static Snapshot latest(SparkApp spark, String table) {
    List<Row> rows = rows(spark, table);
    return new Snapshot(spark, table, rows.get(rows.size() - 1));
  }

  private static List<Row> rows(SparkApp spark, String table) {
    List<Row> rows =
        new ArrayList<>(
            spark
                .sql("SELECT snapshot_id, summary, committed_at FROM " + table + ".snapshots")
                .collectAsList());
    rows.sort(Comparator.comparing(row -> row.getTimestamp(2)));
    return rows;
  }

  /** Checks the run's figures, version and commit report, and returns the report. */
  JsonNode assertWrittenBy(Run run, String location) {
    assertThat(run.writes()).isEqualTo(Map.of(location, added));
    assertThat(run.versionWritten(location)).isEqualTo(id);
    JsonNode report = run.output(location).at("/outputFacets/icebergCommitReport");
    assertThat(report.path("snapshotId").asText()).isEqualTo(id);
    assertThat(report.at("/commitMetrics/totalRecords").asText())
        .isEqualTo(summary.get("total-records"));
    assertThat(report.at("/metadata/engine-name").asText()).isEqualTo("spark");
    return report;
  }
}
