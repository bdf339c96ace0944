package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.catalog.KnownTable;
import io.emberline.agent.internal.lineage.catalog.LoggedTables;
import io.emberline.agent.internal.lineage.catalog.RelationCache;
import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.internal.lineage.logged.LoggedPlace;
import io.emberline.agent.internal.stores.files.FileRoots;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.SessionTables;
import io.emberline.agent.spi.Statement;
import io.emberline.agent.spi.StatementWatcher;
import io.emberline.agent.spi.WriteResult;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.SchemaField;
import io.emberline.facets.internal.Loss;
import java.io.File;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CreateTableEvent;
import org.apache.spark.sql.catalyst.catalog.DropTableEvent;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.AlterTableAddColumnsCommand;
import org.apache.spark.sql.execution.command.AlterTableAddPartitionCommand;
import org.apache.spark.sql.execution.command.AlterTableChangeColumnCommand;
import org.apache.spark.sql.execution.command.AlterTableRenameCommand;
import org.apache.spark.sql.execution.command.AlterTableSetLocationCommand;
import org.apache.spark.sql.execution.command.CreateDataSourceTableCommand;
import org.apache.spark.sql.execution.command.CreateTableCommand;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.apache.spark.sql.execution.command.DropTableCommand;
import org.apache.spark.sql.execution.command.LoadDataCommand;
import org.apache.spark.sql.execution.command.TruncateTableCommand;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Spark's V1 commands on the tables of the session catalog. */
public final class SessionStatements implements Connector, StatementWatcher<List<CatalogTable>> {
  private static final Set<String> CREATES =
      Set.of("CreateDataSourceTableCommand", "CreateTableCommand", "CreateTableLikeCommand");
  private static final Set<String> ALTERS =
      Set.of(
          "AlterTableAddColumnsCommand",
          "AlterTableAddPartitionCommand",
          "AlterTableChangeColumnCommand",
          "AlterTableDropPartitionCommand",
          "AlterTableRecoverPartitionsCommand", // in logs from before Spark 3.2
          "AlterTableRenamePartitionCommand",
          "AlterTableSerDePropertiesCommand",
          "AlterTableSetLocationCommand",
          "AlterTableSetPropertiesCommand",
          "AlterTableUnsetPropertiesCommand",
          "RepairTableCommand");
  private static final String DROP = "DropTableCommand";
  private static final String RENAME = "AlterTableRenameCommand";
  private static final String TRUNCATE = "TruncateTableCommand";
  private static final String LOAD = "LoadDataCommand";
  private static final Set<String> OTHERS = Set.of(DROP, RENAME, TRUNCATE, LOAD);
  private static final Map<String, Lifecycle> CHANGES =
      Map.of(DROP, Lifecycle.DROP, RENAME, Lifecycle.RENAME, TRUNCATE, Lifecycle.TRUNCATE);
  private static final List<Accessor> NAMES =
      List.of(
          Accessor.method("DropTableCommand|TruncateTableCommand|RepairTableCommand.tableName"),
          Accessor.method("CreateTableLikeCommand.targetTable"),
          Accessor.method("AlterTableRenameCommand.oldName"),
          Accessor.method("CreateTableCommand|AlterTableAddColumnsCommand|LoadDataCommand.table"));
  private static final Accessor IS_VIEW = Accessor.method("DropTableCommand.isView").ifPresent();
  private static final Accessor NEW_COLUMNS =
      Accessor.method("AlterTableAddColumnsCommand.colsToAdd");

  private final TableMemory memory;

  public SessionStatements(TableMemory memory) {
    this.memory = memory;
  }

  @Override
  public StatementWatcher<?> watcher() {
    return this;
  }

  /** A statement takes its table out of the session's cache, so that is read beforehand. */
  @Override
  public @Nullable Supplier<List<CatalogTable>> begin(Statement statement) {
    String kind = Scala.className(statement.commands().get(0));
    if (!ALTERS.contains(kind) && !OTHERS.contains(kind) && !kind.equals("DropTable")) {
      return null;
    }
    List<CatalogTable> cached = List.copyOf(RelationCache.tables(statement.session()));
    return () -> cached;
  }

  /** Has memory take a table from the session's cache, unless a plan has already shown it. */
  void recall(TableIdentifier name, WriteResult result, ConnectorContext context) {
    String key = TableMemory.key(name);
    if (memory.find(key) != null) {
      return;
    }
    for (CatalogTable table :
        Objects.requireNonNullElse(result.watched(this), List.<CatalogTable>of())) {
      if (TableMemory.key(table.identifier()).equals(key)) {
        context.tables().existing(table, table.schema());
      }
    }
  }

  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    String kind = Scala.className(command);
    if (!isStatement(kind)) {
      return null;
    }
    TableIdentifier name = nameIn(command);
    if (Boolean.TRUE.equals(IS_VIEW.find(command))) {
      return ViewStatements.change(command, name, context);
    }
    if (command instanceof CreateDataSourceTableCommand) {
      context.registerSecrets(
          Scala.options(((CreateDataSourceTableCommand) command).table().storage().properties()));
    }
    return WriteTarget.namedLater()
        .meter(
            result -> {
              recall(name, result, context);
              return change(
                  command, name, new SessionTableChanges(memory, result, context), result, context);
            })
        .extraInputs(
            command instanceof LoadDataCommand
                ? loaded((LoadDataCommand) command, context)
                : List.of())
        .jobSuffix(
            jobSuffix(kind, name, () -> locationOf(command, name, context.tables()), context))
        .build()
        .withLifecycle(lifecycle(command));
  }

  @Override
  public @Nullable LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    String kind = endpoint.command();
    if (!isStatement(kind)) {
      return null;
    }
    LoggedPlace command = (LoggedPlace) endpoint;
    LoggedTables tables = command.context.tables();
    TableIdentifier name = LoggedPlace.parseTable(command.arguments.part(0));
    if (name == null) {
      return LoggedUse.namedLater().unmetered().build();
    }
    // The new place of a moved table is not logged, and the old one no longer holds.
    if (kind.equals(RENAME) || kind.equals("AlterTableSetLocationCommand")) {
      tables.forget(name);
      return LoggedUse.unknown(Loss.NO_LOGGED_MOVE.of(LoggedTables.shown(name)))
          .unmetered()
          .build();
    }
    boolean mayDoNothing = CREATES.contains(kind) && command.text().endsWith("true");
    boolean isPartial = kind.equals(TRUNCATE) && command.arguments.parts().size() > 1;
    return tables
        .use(name)
        .unmetered()
        .table(name)
        .jobSuffix(jobSuffix(kind, name, () -> tables.knownLocation(name), naming))
        .lifecycle(mayDoNothing ? null : isPartial ? Lifecycle.ALTER : usualLifecycle(kind))
        .build();
  }

  private static boolean isStatement(String kind) {
    return CREATES.contains(kind) || ALTERS.contains(kind) || OTHERS.contains(kind);
  }

  private List<Dataset> change(
      LogicalPlan command,
      TableIdentifier name,
      SessionTableChanges changes,
      WriteResult result,
      ConnectorContext context) {
    if (CREATES.contains(Scala.className(command))) {
      return result.hasFailed() || changes.announced(CreateTableEvent.class)
          ? create(command, name, changes, context)
          : List.of();
    } else if (command instanceof DropTableCommand) {
      return changes.announced(DropTableEvent.class) ? changes.dropped(name) : List.of();
    } else if (command instanceof AlterTableRenameCommand) {
      return changes.renamed(name, ((AlterTableRenameCommand) command).newName().table());
    } else if (command instanceof AlterTableAddColumnsCommand) {
      List<SchemaField> added =
          context.schema(DataTypes.createStructType(NEW_COLUMNS.list(command, StructField.class)));
      return changes.changed(name, table -> withColumns(table, added));
    } else if (command instanceof AlterTableChangeColumnCommand) {
      StructField column = ((AlterTableChangeColumnCommand) command).newColumn();
      return changes.changed(
          name, table -> withColumn(table, context.schema(new StructType().add(column)).get(0)));
    } else if (command instanceof AlterTableSetLocationCommand
        && ((AlterTableSetLocationCommand) command).partitionSpec().isEmpty()) {
      return changes.moved(
          name, context.qualify(((AlterTableSetLocationCommand) command).location()));
    }
    return changes.changed(name, UnaryOperator.identity());
  }

  private List<Dataset> create(
      LogicalPlan command,
      TableIdentifier name,
      SessionTableChanges changes,
      ConnectorContext context) {
    if (command instanceof CreateTableLikeCommand) {
      CreateTableLikeCommand like = (CreateTableLikeCommand) command;
      KnownTable source = memory.find(TableMemory.key(like.sourceTable()));
      return changes.created(
          name,
          Scala.orNull(like.fileFormat().locationUri()),
          source == null ? List.of() : source.dataset().schema(),
          source == null ? 0 : source.partitionColumns());
    }
    CatalogTable table = definitionIn(command);
    int partitionColumns =
        table.schema().fields().length == 0 ? 0 : table.partitionSchema().fields().length;
    return changes.created(
        name,
        Scala.orNull(table.storage().locationUri()),
        context.schema(table.schema()),
        partitionColumns);
  }

  private static KnownTable withColumns(KnownTable table, List<SchemaField> added) {
    List<SchemaField> schema = new ArrayList<>(table.dataset().schema());
    if (!schema.isEmpty()) { // else the others are not known
      schema.addAll(schema.size() - table.partitionColumns(), added);
    }
    return table.with(table.dataset().toBuilder().schema(schema).build());
  }

  private static KnownTable withColumn(KnownTable table, SchemaField changed) {
    List<SchemaField> schema = new ArrayList<>(table.dataset().schema());
    schema.replaceAll(field -> field.name().equalsIgnoreCase(changed.name()) ? changed : field);
    return table.with(table.dataset().toBuilder().schema(schema).build());
  }

  private static CatalogTable definitionIn(LogicalPlan create) {
    return create instanceof CreateTableCommand
        ? ((CreateTableCommand) create).table()
        : ((CreateDataSourceTableCommand) create).table();
  }

  private static TableIdentifier nameIn(LogicalPlan command) {
    for (Accessor accessor : NAMES) {
      if (accessor.existsOn(command)) {
        Object name = accessor.get(command);
        return name instanceof CatalogTable
            ? ((CatalogTable) name).identifier()
            : (TableIdentifier) name;
      }
    }
    throw new IllegalStateException(Scala.className(command) + " names no table");
  }

  private static @Nullable Lifecycle lifecycle(LogicalPlan command) {
    switch (Scala.className(command)) {
      case TRUNCATE:
        return ((TruncateTableCommand) command).partitionSpec().isEmpty()
            ? Lifecycle.TRUNCATE
            : Lifecycle.ALTER;
      case LOAD:
        return ((LoadDataCommand) command).isOverwrite() ? Lifecycle.OVERWRITE : null;
      case "AlterTableAddPartitionCommand": // no event tells whether the partition was there
        return ((AlterTableAddPartitionCommand) command).ifNotExists() ? null : Lifecycle.ALTER;
      default:
        return usualLifecycle(Scala.className(command));
    }
  }

  private static @Nullable Lifecycle usualLifecycle(String kind) {
    return CREATES.contains(kind)
        ? Lifecycle.CREATE
        : ALTERS.contains(kind) ? Lifecycle.ALTER : CHANGES.get(kind);
  }

  private static List<Dataset> loaded(LoadDataCommand load, ConnectorContext context) {
    String path =
        load.isLocal() && !load.path().startsWith("file:")
            ? "file:" + new File(load.path()).getAbsolutePath()
            : load.path();
    return List.of(context.datasetAt(FileRoots.beforeWildcard(context.qualify(path))).build());
  }

  private static URI locationOf(LogicalPlan command, TableIdentifier name, SessionTables tables) {
    return command instanceof CreateTableCommand
        ? tables.location(definitionIn(command))
        : Objects.requireNonNullElse(tables.knownLocation(name), tables.usualLocation(name));
  }

  /** As openlineage-spark has it, command by command. */
  private static @Nullable String jobSuffix(
      String kind, TableIdentifier name, Supplier<@Nullable URI> location, Naming naming) {
    switch (kind) {
      case "CreateDataSourceTableCommand":
      case LOAD:
        return naming.jobSuffix(name);
      case "CreateTableCommand":
      case TRUNCATE:
        URI folder = location.get();
        return folder == null ? null : naming.jobSuffix(folder);
      case "CreateTableLikeCommand":
        return name.table();
      default:
        return null;
    }
  }
}
