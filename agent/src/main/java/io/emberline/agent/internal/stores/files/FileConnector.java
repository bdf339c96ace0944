package io.emberline.agent.internal.stores.files;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.WriteResult;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.command.InsertIntoDataSourceDirCommand;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Files in any of Spark's formats, by path or as a table, in batches and streams. */
public final class FileConnector implements Connector {
  private static final Accessor ROOT_PATHS = Accessor.method(FileIndex.class, "rootPaths");
  private static final Accessor LEAF_FILES =
      Accessor.method(PartitioningAwareFileIndex.class, "leafFiles").ifPresent();
  private static final Accessor COLUMN_NAMES =
      Accessor.method(InsertIntoHadoopFsRelationCommand.class, "outputColumnNames");
  private static final Accessor PARTITION_COLUMNS =
      Accessor.method(InsertIntoHadoopFsRelationCommand.class, "partitionColumns");
  private static final Accessor SINK_PATH = Accessor.field("FileStreamSink.path");

  /** Spark sets it, to false, on reads of files that it has listed itself. */
  private static final String GLOB_OPTION = "__globPaths__";

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    Object connector = endpoint.connector();
    CatalogTable table = endpoint.catalogTable();
    if (connector instanceof HadoopFsRelation) {
      HadoopFsRelation files = (HadoopFsRelation) connector;
      return table != null && table.storage().locationUri().isDefined()
          ? whole(context.tables().existing(table, files.schema()))
          : read(files.location(), Scala.options(files.options()), files.schema(), context);
    }
    if (connector instanceof FileTable) {
      FileTable files = (FileTable) connector;
      return read(files.fileIndex(), endpoint.options(), files.schema(), context);
    }
    String path = endpoint.options().get("path");
    if (endpoint.kind() != PlanEndpoint.Kind.STREAM_SOURCE
        || path == null
        || !FileFormat.class.isAssignableFrom(((DataSource) connector).providingClass())) {
      return null;
    }
    return whole(
        table != null
            ? context.tables().existing(table, endpoint.schema())
            : context
                .datasetAt(FileRoots.beforeWildcard(context.qualify(path)))
                .schema(context.schema(endpoint.schema()))
                .build());
  }

  public static List<URI> rootPaths(FileIndex index) {
    List<URI> paths = new ArrayList<>();
    for (Path path : ROOT_PATHS.list(index, Path.class)) {
      paths.add(path.toUri());
    }
    return paths;
  }

  /** Returns the folder that the options name as the root of all that is read, if they do. */
  static @Nullable URI namedRoot(Map<String, String> options, ConnectorContext context) {
    String base = options.get("basePath");
    if (base != null) {
      return context.qualify(base);
    }
    String typed = options.get("path");
    return typed != null
            && FileRoots.hasWildcard(typed)
            && !"false".equals(options.get(GLOB_OPTION))
        ? FileRoots.beforeWildcard(context.qualify(typed))
        : null;
  }

  private static ReadSource read(
      FileIndex index, Map<String, String> options, StructType schema, ConnectorContext context) {
    context.registerSecrets(options);
    List<URI> paths = rootPaths(index);
    URI root = namedRoot(options, context);
    FileRoots roots =
        root != null
            ? FileRoots.below(root, paths, context)
            : FileRoots.of(paths, path -> isFile(index, path), context);
    return roots.source(context.schema(schema));
  }

  private static ReadSource whole(Dataset dataset) {
    return ReadSource.of(List.of(dataset), scan -> scan.withFiles(dataset));
  }

  /** Answers from the listing that Spark has already made. */
  @SuppressWarnings("unchecked")
  private static boolean isFile(FileIndex index, URI path) {
    Object listed = LEAF_FILES.find(index);
    return listed != null && ((scala.collection.Map<Path, ?>) listed).contains(new Path(path));
  }

  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    if (command instanceof InsertIntoHadoopFsRelationCommand) {
      return insert((InsertIntoHadoopFsRelationCommand) command, context);
    }
    return command instanceof InsertIntoDataSourceDirCommand // the nested insert has the figures
        ? WriteTarget.namedLater()
            .storing(((InsertIntoDataSourceDirCommand) command).query())
            .build()
        : null;
  }

  private static WriteTarget insert(
      InsertIntoHadoopFsRelationCommand insert, ConnectorContext context) {
    context.registerSecrets(Scala.options(insert.options()));
    URI location = insert.outputPath().toUri();
    List<String> columns = COLUMN_NAMES.list(insert, String.class);
    CatalogTable table = Scala.orNull(insert.catalogTable());
    StructType schema =
        table != null && table.schema().fields().length > 0
            ? table.schema()
            : Plans.storedSchema(insert.query(), columns);
    Dataset output =
        table != null
            ? context.tables().existing(table, schema)
            : context.datasetAt(location).schema(context.schema(schema)).build();
    boolean overwrites = insert.mode() == SaveMode.Overwrite;
    WriteTarget target =
        WriteTarget.to(List.of(output))
            .meter(
                result ->
                    List.of(
                        result.withFiles(
                            output,
                            location,
                            overwrites && !result.hasFailed() ? replaced(result) : Map.of())))
            .storing(insert.query())
            .columnNames(columns)
            .jobSuffix(context.jobSuffix(location))
            .build()
            .withLifecycle(overwrites ? Lifecycle.OVERWRITE : null);
    return insert.mode() == SaveMode.Ignore || insert.ifPartitionNotExists()
        ? target.unlessSkipped()
        : target;
  }

  /** Unless it is dynamic, an overwrite replaces all that lies below the values that it fixes. */
  private static Map<String, Optional<String>> replaced(WriteResult result) {
    SparkPlan node = result.node();
    if (!(node instanceof DataWritingCommandExec)) {
      return Map.of();
    }
    // Only the copy that ran has read the session's mode; any other would read this thread's.
    InsertIntoHadoopFsRelationCommand insert =
        (InsertIntoHadoopFsRelationCommand) ((DataWritingCommandExec) node).cmd();
    Map<String, String> fixed = Scala.options(insert.staticPartitions());
    Map<String, Optional<String>> columns = new LinkedHashMap<>();
    for (Attribute column : PARTITION_COLUMNS.list(insert, Attribute.class)) {
      if (fixed.containsKey(column.name()) || insert.dynamicPartitionOverwrite()) {
        columns.put(column.name(), Optional.ofNullable(fixed.get(column.name())));
      }
    }
    return columns;
  }

  @Override
  public @Nullable WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    if (!Scala.className(endpoint.connector()).equals("FileStreamSink")) {
      return null;
    }
    URI location = context.qualify(SINK_PATH.get(endpoint.connector(), String.class));
    Dataset output = context.datasetAt(location).schema(context.schema(endpoint.schema())).build();
    return WriteTarget.to(List.of(output))
        .meter(result -> List.of(output.withVolume(result.allFileWrites())))
        .jobSuffix(context.jobSuffix(location))
        .build();
  }

  /** Schema inference reads the files that it has listed, as text. */
  @Override
  public boolean isInternal(LogicalPlan plan, String callSite) {
    if (plan instanceof Command) {
      return false;
    }
    LogicalPlan node = Plans.bottom(plan);
    BaseRelation relation =
        node instanceof LogicalRelation ? ((LogicalRelation) node).relation() : null;
    return relation instanceof HadoopFsRelation
        && Scala.className(((HadoopFsRelation) relation).fileFormat()).equals("TextFileFormat")
        && !node.isStreaming()
        && "false".equals(Scala.options(((HadoopFsRelation) relation).options()).get(GLOB_OPTION));
  }
}
