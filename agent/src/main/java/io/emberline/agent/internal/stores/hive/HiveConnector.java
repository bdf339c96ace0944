package io.emberline.agent.internal.stores.hive;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedResult;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Lookup;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.internal.Loss;
import java.io.File;
import java.net.URI;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Hive tables in any serde. Spark's Hive classes are optional, so they are known by name. */
public final class HiveConnector implements Connector {
  private static final String INSERTS = "InsertIntoHiveTable|InsertIntoHiveDirCommand";
  private static final Accessor QUERY = Accessor.method(INSERTS + ".query");
  private static final Accessor OVERWRITE = Accessor.method(INSERTS + ".overwrite");
  private static final Accessor COLUMN_NAMES = Accessor.method(INSERTS + ".outputColumnNames");
  private static final Accessor TABLE = Accessor.method("InsertIntoHiveTable.table");
  private static final Accessor PARTITION = Accessor.method("InsertIntoHiveTable.partition");
  private static final Accessor IF_NOT_EXISTS =
      Accessor.method("InsertIntoHiveTable.ifPartitionNotExists");
  private static final Accessor STORAGE = Accessor.method("InsertIntoHiveDirCommand.storage");
  private static final Accessor IS_LOCAL = Accessor.method("InsertIntoHiveDirCommand.isLocal");
  private static final Pattern LOGGED_TABLE =
      Pattern.compile("HiveTableRelation \\[?((?:`[^`]+`\\.?)+)");
  private static final Pattern LOGGED_LOCATION = Pattern.compile("HiveTempPath\\((\\w+:/.*)\\)");
  private static final Pattern LOGGED_OVERWRITE =
      Pattern.compile(", (true|false), (?:true|false), ");
  private static final Pattern LOGGED_FOLDER =
      Pattern.compile("^false, .*?Storage\\(Location: (.+?)(?:, Serde|\\), )");

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    CatalogTable entry = endpoint.catalogTable();
    if (endpoint.kind() != PlanEndpoint.Kind.HIVE_TABLE || entry == null) {
      return null;
    }
    Dataset table = context.tables().existing(entry, entry.schema());
    return ReadSource.of(List.of(table), scan -> scan.withFiles(table));
  }

  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    switch (Scala.className(command)) {
      case "InsertIntoHiveTable":
        return intoTable(command, context);
      case "InsertIntoHiveDirCommand":
        return intoFolder(command, context);
      default:
        return null;
    }
  }

  @Override
  public @Nullable LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    if (endpoint.kind() == LoggedEndpoint.Kind.SCAN) {
      TableIdentifier read = endpoint.findTable(LOGGED_TABLE);
      return read == null ? null : LoggedUse.namedLater().table(read).build();
    }
    boolean isToTable = endpoint.command().equals("InsertIntoHiveTable");
    if (!isToTable && !endpoint.command().equals("InsertIntoHiveDirCommand")) {
      return null;
    }
    TableIdentifier table = isToTable ? endpoint.table() : null;
    // A table's location is logged since Spark 4, and a folder of the driver's own never whole.
    URI folder = endpoint.findLocation(isToTable ? LOGGED_LOCATION : LOGGED_FOLDER);
    folder = folder == null && table != null ? naming.tables().knownLocation(table) : folder;
    LoggedUse.Builder write =
        folder != null
            ? LoggedUse.toFolder(naming.datasetAt(folder).build(), folder, naming)
            : table != null
                ? LoggedUse.namedLater().jobSuffix(naming.jobSuffix(table))
                : LoggedUse.unknown(Loss.NO_LOGGED_FOLDER.of());
    boolean overwrites = !isToTable || "true".equals(endpoint.find(LOGGED_OVERWRITE));
    return write
        .table(table)
        .meter(LoggedResult::filesWritten)
        .lifecycle(overwrites ? Lifecycle.OVERWRITE : null)
        .needsJob(true)
        .build();
  }

  private static WriteTarget intoTable(LogicalPlan insert, ConnectorContext context) {
    CatalogTable entry = TABLE.get(insert, CatalogTable.class);
    Dataset table = context.tables().existing(entry, entry.schema());
    URI location = context.tables().location(entry);
    Map<String, Optional<String>> replaced =
        OVERWRITE.get(insert, Boolean.class) ? partitionOf(insert, entry) : Map.of();
    WriteTarget.Meter meter = result -> List.of(result.withFiles(table, location, replaced));
    WriteTarget.Builder target =
        IF_NOT_EXISTS.get(insert, Boolean.class)
            ? WriteTarget.namedLater().meter(ifLoaded(meter, folderOf(location, replaced), context))
            : WriteTarget.to(List.of(table)).meter(meter);
    return finish(target, insert, location, context);
  }

  private static WriteTarget intoFolder(LogicalPlan insert, ConnectorContext context) {
    Path given = new Path(STORAGE.get(insert, CatalogStorageFormat.class).locationUri().get());
    URI folder =
        context.qualify(
            IS_LOCAL.get(insert, Boolean.class)
                ? "file:" + new File(given.toUri().getPath()).getAbsolutePath()
                : given.toString());
    StructType schema =
        Plans.storedSchema(
            QUERY.get(insert, LogicalPlan.class), COLUMN_NAMES.list(insert, String.class));
    Dataset dataset = context.datasetAt(folder).schema(context.schema(schema)).build();
    return finish(
        WriteTarget.to(List.of(dataset))
            .meter(result -> List.of(result.withFiles(dataset, folder, Map.of()))),
        insert,
        folder,
        context);
  }

  private static WriteTarget finish(
      WriteTarget.Builder target, LogicalPlan insert, URI location, ConnectorContext context) {
    return target
        .storing(QUERY.get(insert, LogicalPlan.class))
        .columnNames(COLUMN_NAMES.list(insert, String.class))
        .jobSuffix(context.jobSuffix(location))
        .build()
        .withLifecycle(OVERWRITE.get(insert, Boolean.class) ? Lifecycle.OVERWRITE : null);
  }

  /** Returns the partition columns in order, each with the value that the statement gives it. */
  private static Map<String, Optional<String>> partitionOf(LogicalPlan insert, CatalogTable table) {
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Object entry : PARTITION.list(insert, Object.class)) {
      Tuple2<?, ?> pair = (Tuple2<?, ?>) entry;
      given.put((String) pair._1(), (String) Scala.unwrap(pair._2()));
    }
    Map<String, Optional<String>> columns = new LinkedHashMap<>();
    for (String column : table.partitionSchema().fieldNames()) {
      columns.put(column, Optional.ofNullable(given.get(column)));
    }
    return columns;
  }

  private static Path folderOf(URI table, Map<String, Optional<String>> partition) {
    Path folder = new Path(table);
    for (Map.Entry<String, Optional<String>> column : partition.entrySet()) {
      folder =
          new Path(
              folder,
              ExternalCatalogUtils.getPartitionPathString(
                  column.getKey(), column.getValue().orElse("")));
    }
    return folder;
  }

  /** Hive writes the rows first, and throws them away if the partition exists. No event tells. */
  private static WriteTarget.Meter ifLoaded(
      WriteTarget.Meter meter, Path partition, ConnectorContext context) {
    SparkSession session = context.session();
    return result -> {
      List<Dataset> written = meter.measure(result);
      if (result.hasFailed()) {
        return written;
      }
      long since = result.startMillis();
      result.refineLater(
          Lookup.of(
              "tell whether the partition " + partition + " was written",
              partition,
              () -> {
                FileSystem storage =
                    partition.getFileSystem(session.sessionState().newHadoopConf());
                return storage.exists(partition)
                    && Arrays.stream(storage.listStatus(partition))
                        .anyMatch(file -> file.getModificationTime() >= since);
              },
              isNew -> isNew ? written : List.of()));
      return List.of();
    };
  }
}
