package io.emberline.agent.internal.connectors.files;

import io.emberline.agent.internal.connectors.CatalogTables;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.StreamInputs;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.InsertIntoDataSourceDirCommand;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Files in any of Spark's formats, by path or as a table, in batches and streams. */
public final class FileConnector implements Connector {
  private static final Member ROOT_PATHS = Member.method(FileIndex.class, "rootPaths");
  private static final Member LEAF_FILES =
      Member.method(PartitioningAwareFileIndex.class, "leafFiles");
  private static final Member COLUMN_NAMES =
      Member.method(InsertIntoHadoopFsRelationCommand.class, "outputColumnNames");
  private static final Member DATA_SOURCE = Member.method("dataSource");
  private static final Member SINK_PATH = Member.field("path");

  /** Spark sets it, to false, on reads of files that it has listed itself. */
  private static final String GLOB_OPTION = "__globPaths__";

  @Override
  public @Nullable Source source(LogicalPlan leaf, Context context) {
    if (leaf instanceof LogicalRelation) {
      LogicalRelation relation = (LogicalRelation) leaf;
      return relation.relation() instanceof HadoopFsRelation ? read(relation, context) : null;
    }
    return Scala.className(leaf).equals("StreamingRelation") ? watch(leaf, context) : null;
  }

  private static Source read(LogicalRelation leaf, Context context) {
    HadoopFsRelation files = (HadoopFsRelation) leaf.relation();
    CatalogTable table = Scala.orNull(leaf.catalogTable());
    if (table != null && table.storage().locationUri().isDefined()) {
      return whole(CatalogTables.dataset(table, files.schema(), context));
    }
    StreamInputs stream = leaf.isStreaming() ? context.note(StreamInputs.class).orElse(null) : null;
    if (stream != null) {
      List<URI> batch = rootPaths(files.location());
      Dataset folder = batch.isEmpty() ? null : stream.folderOf(batch.get(0));
      if (folder != null) {
        return whole(folder);
      }
    }
    return read(files.location(), Scala.options(files.options()), files.schema(), context);
  }

  @Override
  public @Nullable Source readTable(V2Table table, Context context) {
    if (!(table.table() instanceof FileTable)) {
      return null;
    }
    FileTable files = (FileTable) table.table();
    return read(files.fileIndex(), table.options(), files.schema(), context);
  }

  private static Source read(
      FileIndex index, Map<String, String> options, StructType schema, Context context) {
    context.hidingSecrets(options);
    List<URI> paths = rootPaths(index);
    URI root = namedRoot(options, context);
    FileRoots roots =
        root != null
            ? FileRoots.below(root, paths, context)
            : FileRoots.of(paths, path -> isFile(index, path), context);
    List<Dataset> datasets = roots.datasets(context.schema(schema));
    return Source.of(datasets, scan -> FileTally.measure(scan, datasets, roots));
  }

  private static Source whole(Dataset dataset) {
    List<Dataset> datasets = List.of(dataset);
    return Source.of(datasets, scan -> FileTally.measure(scan, datasets, null));
  }

  private static @Nullable URI namedRoot(Map<String, String> options, Context context) {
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

  private static List<URI> rootPaths(FileIndex index) {
    List<URI> paths = new ArrayList<>();
    for (Path path : ROOT_PATHS.list(index, Path.class)) {
      paths.add(path.toUri());
    }
    return paths;
  }

  /** Answers from the listing that Spark has already made. */
  @SuppressWarnings("unchecked")
  private static boolean isFile(FileIndex index, URI path) {
    Object listed = LEAF_FILES.find(index);
    return listed != null && ((scala.collection.Map<Path, ?>) listed).contains(new Path(path));
  }

  private static @Nullable Source watch(LogicalPlan leaf, Context context) {
    DataSource source = DATA_SOURCE.get(leaf, DataSource.class);
    String path = Scala.options(source.options()).get("path");
    if (path == null || !FileFormat.class.isAssignableFrom(source.providingClass())) {
      return null;
    }
    URI folder = FileRoots.beforeWildcard(context.qualify(path));
    StructType schema = V2Table.withoutMetadataColumns(leaf.schema());
    CatalogTable table = Scala.orNull(source.catalogTable());
    Dataset dataset =
        table != null
            ? CatalogTables.dataset(table, schema, context)
            : context.names().at(folder).schema(context.schema(schema)).build();
    context.note(StreamInputs.class).ifPresent(inputs -> inputs.addFolder(folder, dataset));
    return whole(dataset);
  }

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    if (command instanceof InsertIntoHadoopFsRelationCommand) {
      return insert((InsertIntoHadoopFsRelationCommand) command, context);
    }
    if (command instanceof InsertIntoDataSourceDirCommand) { // the nested insert has the figures
      return Sink.to(List.of())
          .isNamedLater(true)
          .storing(((InsertIntoDataSourceDirCommand) command).query())
          .build();
    }
    return null;
  }

  private static Sink insert(InsertIntoHadoopFsRelationCommand insert, Context context) {
    context.hidingSecrets(Scala.options(insert.options()));
    URI location = insert.outputPath().toUri();
    List<String> columns = COLUMN_NAMES.list(insert, String.class);
    CatalogTable table = Scala.orNull(insert.catalogTable());
    StructType schema =
        table != null && table.schema().fields().length > 0
            ? table.schema()
            : FileWrites.storedSchema(insert.query(), columns);
    Dataset.Builder dataset = context.names().at(location).schema(context.schema(schema));
    if (table != null) {
      context.metastore().describe(dataset, table.identifier(), location);
    }
    Dataset output =
        dataset.lifecycle(insert.mode() == SaveMode.Overwrite ? Lifecycle.OVERWRITE : null).build();
    return Sink.to(List.of(output))
        .meter(FileWrites.byCommand(output))
        .storing(insert.query())
        .columnNames(columns)
        .jobSuffix(context.names().jobSuffix(location))
        .build();
  }

  @Override
  public @Nullable Sink writeTable(V2Table table, Context context) {
    if (!Scala.className(table.table()).equals("FileStreamSink")) {
      return null;
    }
    URI location = context.qualify(SINK_PATH.get(table.table(), String.class));
    Dataset output = context.names().at(location).schema(context.schema(table.schema())).build();
    return Sink.to(List.of(output))
        .meter(outcome -> List.of(output.withVolume(FileWrites.posted(outcome))))
        .jobSuffix(context.names().jobSuffix(location))
        .build();
  }

  @Override
  public @Nullable List<Dataset> rdd(RDD<?> leaf, Context context) {
    List<List<PartitionedFile>> partitions = FileTally.partitionsOf(leaf);
    if (partitions == null || (partitions.isEmpty() && !(leaf instanceof FileScanRDD))) {
      return null;
    }
    Set<URI> files = new LinkedHashSet<>();
    partitions.forEach(pieces -> pieces.forEach(piece -> files.add(piece.pathUri())));
    // The paths that the user named are gone, so only a lone file of the user's own stays itself.
    boolean isLoneFile = files.size() == 1 && !files.iterator().next().getPath().contains("/part-");
    List<URI> folders =
        files.stream()
            .map(file -> isLoneFile ? file : FileRoots.parent(file))
            .distinct()
            .collect(Collectors.toList());
    FileRoots roots = FileRoots.of(folders, path -> false, context);
    return new FileTally(roots.datasets(List.of()), roots)
        .addAll(partitions)
        .result(OptionalLong.empty(), null);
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
