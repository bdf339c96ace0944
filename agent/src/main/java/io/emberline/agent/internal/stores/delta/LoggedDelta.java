package io.emberline.agent.internal.stores.delta;

import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedResult;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.Place;
import io.emberline.facets.RowChanges;
import io.emberline.facets.Volume;
import java.net.URI;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Delta's tables in an event log, as its own release and Databricks' print them. */
final class LoggedDelta {
  private static final Pattern HELD_ROWS =
      Pattern.compile("Scan ExistingRDD(?:\\[txn#| mergeMaterializedSource)");
  private static final Pattern STATE =
      Pattern.compile("^Scan ExistingRDD Delta (?:Table|Source) \\w.*? - (.+?)/_delta_log");
  private static final Pattern V2_FOLDER =
      Pattern.compile("DeltaTableV2\\([^,]*,(.+?),(?:Some\\(|None)");
  private static final Pattern V2_NAME = Pattern.compile(",Some\\(([\\w.]+)\\),(?:None|Some)");
  private static final Pattern GIVEN_FOLDER =
      Pattern.compile("Some\\(delta\\),Map\\([^()]*\\),Some\\((.+?)\\),");
  private static final Pattern CHANGED_FOLDER =
      Pattern.compile("Delta\\[version=-?\\d+, (.+?)](?:, |$)");
  private static final Pattern OUTPUT_FOLDER = Pattern.compile("OutputSpec\\((.+?),Map\\(");

  private LoggedDelta() {}

  static @Nullable LoggedUse use(LoggedEndpoint endpoint, Naming naming) {
    switch (endpoint.kind()) {
      case SCAN:
        return scan(endpoint, naming);
      case COMMAND:
        return DeltaCommands.ROW_LEVEL.contains(endpoint.command())
            ? rowLevel(endpoint, naming)
            : addedFiles(endpoint, naming);
      case PROVIDER:
        return endpoint.className().endsWith(".DeltaDataSource")
            ? toFolder(endpoint.location(naming), naming).meter(LoggedDelta::written).build()
            : null;
      case TABLE:
        return endpoint.text().contains("DeltaTableV2") ? write(endpoint, naming) : null;
      case CATALOG:
        return endpoint.text().contains("Some(delta),") ? created(endpoint, naming) : null;
      case STREAM:
        URI folder = endpoint.className().startsWith("Delta") ? endpoint.location(naming) : null;
        return folder == null ? null : at(folder, null, naming).build();
      default:
        return endpoint.text().matches("Delta (?:Table|Source) .*") ? LoggedUse.NONE : null;
    }
  }

  private static LoggedUse.Builder at(
      @Nullable URI folder, @Nullable TableIdentifier table, Naming naming) {
    return folder == null
        ? LoggedUse.namedLater()
        : LoggedUse.of(new DeltaTable(folder, table).dataset(new StructType(), naming))
            .location(folder);
  }

  private static LoggedUse.Builder toFolder(@Nullable URI folder, Naming naming) {
    return at(folder, null, naming).jobSuffix(folder == null ? null : naming.jobSuffix(folder));
  }

  private static @Nullable LoggedUse scan(LoggedEndpoint scan, Naming naming) {
    if (HELD_ROWS.matcher(scan.text()).lookingAt()) {
      return LoggedUse.NONE;
    }
    String index = scan.className();
    URI path = scan.location(naming);
    if (scan.find(STATE) != null || index.equals("DeltaLogFileIndex")) {
      URI table =
          path == null
              ? scan.findLocation(STATE)
              : naming.qualify(new Path(path).toString().replaceFirst("(?<=.)/_delta_log.*", ""));
      return at(table, null, naming).isBookkeeping(true).build();
    }
    return path == null || !index.matches("Tahoe\\w+|\\w*Delta\\w+")
        ? null
        : at(path, scan.table(), naming)
            .meter(LoggedResult::filesRead)
            .changesRows(index.equals("TahoeBatchFileIndex"))
            .build();
  }

  private static LoggedUse write(LoggedEndpoint write, Naming naming) {
    TableIdentifier table = write.findTable(V2_NAME);
    return at(write.findLocation(V2_FOLDER), table, naming)
        .table(table)
        .jobSuffix(table == null ? null : Place.nameInCatalog(table))
        .meter(LoggedDelta::written)
        .build();
  }

  /** A new managed table lies in the usual place, if no metastore can have a say in that. */
  private static LoggedUse created(LoggedEndpoint create, Naming naming) {
    TableIdentifier table = Objects.requireNonNull(create.table());
    boolean isInUsualPlace =
        create.text().contains("Some(delta),Map(),None,")
            && table.unquotedString().startsWith("spark_catalog.default.")
            && naming.tables().knownLocation(table) == null
            && !"hive".equals(naming.setting("spark.sql.catalogImplementation"));
    URI folder =
        isInUsualPlace ? naming.tables().usualLocation(table) : create.findLocation(GIVEN_FOLDER);
    return at(folder, Place.catalogOf(table).isEmpty() ? null : table, naming).unmetered().build();
  }

  /** Databricks runs this inside each statement that adds files to a table, or to its log. */
  private static @Nullable LoggedUse addedFiles(LoggedEndpoint command, Naming naming) {
    URI folder =
        command.command().equals("WriteIntoDeltaCommand")
            ? command.findLocation(OUTPUT_FOLDER)
            : null;
    return folder == null || folder.getPath().contains("/_delta_log")
        ? null
        : toFolder(folder, naming).meter(LoggedResult::filesWritten).build();
  }

  private static LoggedUse rowLevel(LoggedEndpoint command, Naming naming) {
    TableIdentifier table = command.table();
    String kind = command.command();
    return at(command.findLocation(CHANGED_FOLDER), table, naming)
        .table(table)
        .jobSuffix(table == null ? null : table.table())
        .changesRows(true)
        .rowChanges(result -> rowChanges(kind, result))
        .meter(result -> rewritten(rowChanges(kind, result), result))
        .build();
  }

  /** Spark's writer counts a file without rows, which Delta does not commit. */
  private static Volume written(LoggedResult result) {
    Volume files = result.fileWrites();
    return result.wroteEmptyFile() ? Volume.ofRows(files.rows()) : files;
  }

  /** The file writer's own totals would take in the change feed. */
  private static Volume rewritten(@Nullable RowChanges changes, LoggedResult result) {
    Long inserted = changes == null ? null : changes.inserted();
    Long updated = changes == null ? null : changes.updated();
    Long copied = changes == null ? null : changes.copied();
    return Volume.of(
        inserted == null || updated == null || copied == null
            ? OptionalLong.empty()
            : OptionalLong.of(inserted + updated + copied),
        result.metric("number of target bytes added", "number of bytes added"),
        result.metric("number of files added to target", "number of files added."));
  }

  private static @Nullable RowChanges rowChanges(String kind, LoggedResult result) {
    Long copied =
        count(
            result,
            "number of target rows rewritten unmodified",
            "number of rows copied.",
            "number of rows copied");
    Long updated = count(result, "number of updated rows", "number of rows updated.");
    Long deleted = count(result, "number of deleted rows", "number of rows deleted.");
    if (kind.startsWith("Merge")) {
      return RowChanges.of(count(result, "number of inserted rows"), updated, deleted, copied);
    }
    return kind.startsWith("Update")
        ? RowChanges.of(0L, updated, 0L, copied)
        : RowChanges.of(0L, 0L, deleted, copied);
  }

  private static @Nullable Long count(LoggedResult result, String... names) {
    OptionalLong value = result.metric(names);
    return value.isPresent() ? Long.valueOf(value.getAsLong()) : null;
  }
}
