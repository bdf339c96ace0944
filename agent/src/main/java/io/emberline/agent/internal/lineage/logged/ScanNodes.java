package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.plantext.Arguments;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.PathList;
import io.emberline.agent.internal.plantext.PlanDescription;
import io.emberline.agent.internal.plantext.TableId;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Says what a leaf of a logged plan reads. Vendors rename scans, but keep the shape of the text.
 */
final class ScanNodes {
  static final String ROWS = "number of output rows";

  private static final Pattern READS_NOTHING =
      Pattern.compile(
          "(?:Photon|Gpu|Comet|Columnar)?(?:Range|LocalTableScan|CommandResult|EmptyRelation"
              + "|Reused\\w+|Scan OneRowRelation)(?:Exec)?\\b"
              + "|Scan ExistingRDD(?:\\[txn#| mergeMaterializedSource)|MicroBatchScan");

  /** A table format has answered {@code count}, {@code min} or {@code max} from its metadata. */
  private static final Pattern PUSHED_AGGREGATE =
      Pattern.compile("LocalTableScan \\[(?:(?:count|min|max)\\(|none#)");

  private static final Pattern LOCATION =
      Pattern.compile("Location: (.*?)(?:, [A-Z]\\w+: |$)", Pattern.DOTALL);
  private static final Pattern DELTA_STATE =
      Pattern.compile("^Scan ExistingRDD Delta (?:Table|Source) \\w.*? - (.+?)/_delta_log");
  private static final Pattern TABLE_IN_NAME = Pattern.compile("Scan\\w* \\S+ (\\S+) *$");
  private static final Pattern HIVE_TABLE =
      Pattern.compile("HiveTableRelation \\[?((?:`[^`]+`\\.?)+)");
  private static final Pattern ICEBERG_TABLE =
      Pattern.compile(
          "] (?:Iceberg\\w*Scan\\(table=)?([^\\s(]+?)(?:, | (?:\\(branch=.*?\\) )?\\[filters=)");
  private static final Pattern SNAPSHOT = Pattern.compile(", snapshotId=(\\d+), ");
  private static final Pattern JDBC_TABLE =
      Pattern.compile("JDBCRelation\\(([\\w.\"`$\\[\\]]+)\\)");

  private final LoggedCatalog catalog;
  private final FileUses files;
  private final PlanDescription description;

  ScanNodes(LoggedCatalog catalog, FileUses files, PlanDescription description) {
    this.catalog = catalog;
    this.files = files;
    this.description = description;
  }

  /** Returns null for a leaf that is known to read no dataset. */
  @Nullable LoggedScan read(LoggedNode leaf) {
    Arguments text = new Arguments(leaf.text());
    if (PUSHED_AGGREGATE.matcher(leaf.text()).lookingAt()) {
      return LoggedScan.of(LoggedUse.unknown("which table answered from its metadata")).build();
    }
    if (READS_NOTHING.matcher(leaf.text()).lookingAt()) {
      return null;
    }
    String deltaTable = text.find(DELTA_STATE);
    if (deltaTable != null) {
      return LoggedScan.of(LoggedUse.NOTHING).deltaLogOf(new Path(deltaTable).toUri()).build();
    }
    if (leaf.name().matches("Scan(?: ExistingRDD.*)?")) {
      return LoggedScan.of(LoggedUse.unknown("what an RDD behind a DataFrame was read from"))
          .isOfRdd(true)
          .rddId(description.rddBehind(leaf))
          .build();
    }
    return scanOf(leaf, text).rowsMetric(leaf.metric(ROWS, "output rows")).build();
  }

  private LoggedScan.Builder scanOf(LoggedNode leaf, Arguments text) {
    PathList paths = pathsOf(leaf, text);
    if (paths != null) {
      return ofFiles(leaf, paths);
    }
    TableId hive = TableId.parse(text.find(HIVE_TABLE));
    if (hive != null) {
      return LoggedScan.of(catalog.table(hive));
    }
    String iceberg = leaf.text().contains("filters=") ? text.find(ICEBERG_TABLE) : null;
    if (iceberg != null) {
      return ofIceberg(leaf, iceberg);
    }
    if (leaf.name().contains("JDBC")) {
      // The text of a query is not quoted, since it may hold credentials.
      String table = text.find(JDBC_TABLE);
      String read = table == null ? "the tables of a JDBC query" : "the table " + table;
      return LoggedScan.of(LoggedUse.unknown("which database holds " + read));
    }
    return LoggedScan.of(LoggedUse.unknown("what the plan's node " + leaf.kind() + " reads"));
  }

  private @Nullable PathList pathsOf(LoggedNode leaf, Arguments text) {
    String location = leaf.metadata().get("Location");
    boolean isMetadata = location != null;
    location = isMetadata ? location : text.find(LOCATION);
    PathList listed =
        location == null
            ? null
            : PathList.parse(location, isMetadata && catalog.settings.cutsPathLists);
    return listed == null ? null : description.completed(listed);
  }

  private LoggedScan.Builder ofFiles(LoggedNode leaf, PathList paths) {
    if (paths.index().equals("DeltaLogFileIndex")) {
      String file = paths.paths().isEmpty() ? "/" : paths.paths().get(0);
      return LoggedScan.of(LoggedUse.NOTHING)
          .deltaLogOf(new Path(file.replaceFirst("(?<=.)/_delta_log.*", "")).toUri());
    }
    TableId table = TableId.parse(new Arguments(leaf.name()).find(TABLE_IN_NAME));
    return LoggedScan.of(files.of(paths, table))
        .bytesMetric(leaf.metric("size of files read"))
        .filesMetric(leaf.metric("number of files read", "files read"))
        .findsRowsToChange(paths.index().equals("TahoeBatchFileIndex"));
  }

  private LoggedScan.Builder ofIceberg(LoggedNode leaf, String table) {
    String snapshot = new Arguments(leaf.text()).find(SNAPSHOT);
    LoggedUse use =
        new CatalogPlugins(catalog)
            .iceberg(table)
            .map(read -> read.toBuilder().version(snapshot).build());
    LoggedScan.Builder scan =
        LoggedScan.of(use).icebergName(table).findsRowsToChange(leaf.text().contains(" _pos#"));
    // Iceberg counts its files before a join has ruled some out.
    boolean isPrunedLater = leaf.text().contains("RuntimeFilters: [dynamicpruning");
    return isPrunedLater
        ? scan
        : scan.bytesMetric(leaf.metric("total data file size (bytes)"))
            .filesMetric(leaf.metric("number of result data files"));
  }
}
