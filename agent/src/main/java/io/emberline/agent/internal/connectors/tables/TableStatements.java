package io.emberline.agent.internal.connectors.tables;

import io.emberline.agent.internal.connectors.CatalogTables;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Lookups;
import io.emberline.agent.internal.connectors.Moment;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.files.FileRoots;
import io.emberline.agent.internal.naming.DatasetNames;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.net.URI;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Statements on tables of the session catalog. Their plans hold only a name, so the catalog is
 * asked: before a table goes, and after it is made or changed.
 */
public final class TableStatements implements Connector {
  private static final Set<String> CREATES =
      Set.of("CreateDataSourceTableCommand", "CreateTableCommand", "CreateTableLikeCommand");
  private static final Set<String> ALTERS =
      Set.of(
          "AlterTableAddColumnsCommand",
          "AlterTableAddPartitionCommand",
          "AlterTableChangeColumnCommand",
          "AlterTableDropPartitionCommand",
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

  private static final List<Member> NAMES =
      List.of(
          Member.method("tableName"),
          Member.method("targetTable"),
          Member.method("oldName"),
          Member.method("table"));
  private static final Member NEW_NAME = Member.method("newName");
  private static final Member IGNORE_IF_EXISTS = Member.method("ignoreIfExists");
  private static final Member IF_NOT_EXISTS = Member.method("ifNotExists");
  private static final Member PARTITION = Member.method("partitionSpec");
  private static final Member PATH = Member.method("path");
  private static final Member IS_LOCAL = Member.method("isLocal");
  private static final Member IS_OVERWRITE = Member.method("isOverwrite");

  /** The table as it was before the statement; a bare {@link CatalogTable} is as it is after. */
  private static final class Before {
    final CatalogTable table;

    Before(CatalogTable table) {
      this.table = table;
    }
  }

  private static boolean handles(String kind) {
    return CREATES.contains(kind)
        || ALTERS.contains(kind)
        || kind.equals(DROP)
        || kind.equals(RENAME)
        || kind.equals(TRUNCATE)
        || kind.equals(LOAD);
  }

  @Override
  public @Nullable Object before(Moment moment) {
    LogicalPlan command = moment.plan();
    String kind = Scala.className(command);
    boolean mayDoNothing =
        CREATES.contains(kind)
            && moment.isLive()
            && (Boolean.TRUE.equals(IGNORE_IF_EXISTS.find(command))
                || Boolean.TRUE.equals(IF_NOT_EXISTS.find(command)));
    CatalogTable table =
        mayDoNothing || kind.equals(DROP) || kind.equals(RENAME)
            ? Lookups.sessionTable(moment.session(), nameIn(command))
            : null;
    return table == null ? null : new Before(table);
  }

  @Override
  public @Nullable Object after(Moment moment) {
    String kind = Scala.className(moment.plan());
    if (!handles(kind) || kind.equals(DROP)) {
      return null;
    }
    TableIdentifier name = nameIn(moment.plan());
    if (kind.equals(RENAME) && !moment.hasFailed()) {
      name =
          TableIdentifier.apply(
              NEW_NAME.get(moment.plan(), TableIdentifier.class).table(), name.database());
    }
    return Lookups.sessionTable(moment.session(), name);
  }

  private static TableIdentifier nameIn(LogicalPlan command) {
    for (Member member : NAMES) {
      Object name = member.find(command);
      if (name != null) {
        return name instanceof CatalogTable
            ? ((CatalogTable) name).identifier()
            : (TableIdentifier) name;
      }
    }
    throw new IllegalStateException(Scala.className(command) + " names no table");
  }

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    String kind = Scala.className(command);
    if (!handles(kind)) {
      return null;
    }
    CatalogTable before = context.note(Before.class).map(note -> note.table).orElse(null);
    CatalogTable table = kind.equals(DROP) ? before : context.note(CatalogTable.class).orElse(null);
    if (table == null || (before != null && CREATES.contains(kind))) {
      return Sink.to(List.of()).isNamedLater(true).build();
    }
    context.hidingSecrets(Scala.options(table.storage().properties()));
    Dataset.Builder dataset =
        CatalogTables.dataset(table, context).toBuilder().lifecycle(change(kind, command));
    if (kind.equals(RENAME) && before != null) {
      dataset.previousName(CatalogTables.dataset(before, context).name());
    }
    return Sink.to(List.of(dataset.build()))
        .extraInputs(kind.equals(LOAD) ? loaded(command, context) : List.of())
        .jobSuffix(jobSuffix(kind, table, context))
        .build();
  }

  private static @Nullable Lifecycle change(String kind, LogicalPlan command) {
    switch (kind) {
      case DROP:
        return Lifecycle.DROP;
      case RENAME:
        return Lifecycle.RENAME;
      case TRUNCATE:
        return Scala.unwrap(PARTITION.find(command)) == null ? Lifecycle.TRUNCATE : Lifecycle.ALTER;
      case LOAD:
        return IS_OVERWRITE.get(command, Boolean.class) ? Lifecycle.OVERWRITE : null;
      default:
        return CREATES.contains(kind) ? Lifecycle.CREATE : Lifecycle.ALTER;
    }
  }

  private static List<Dataset> loaded(LogicalPlan load, Context context) {
    String path = PATH.get(load, String.class);
    URI files =
        IS_LOCAL.get(load, Boolean.class) ? DatasetNames.local(path) : context.qualify(path);
    return List.of(context.names().at(FileRoots.beforeWildcard(files)).build());
  }

  /** As openlineage-spark has it, command by command. */
  private static @Nullable String jobSuffix(String kind, CatalogTable table, Context context) {
    switch (kind) {
      case "CreateDataSourceTableCommand":
      case LOAD:
        return CatalogTables.jobSuffix(table.identifier());
      case "CreateTableCommand":
      case TRUNCATE:
        return context.names().jobSuffix(CatalogTables.location(table, context));
      case "CreateTableLikeCommand":
        return table.identifier().table();
      default:
        return null;
    }
  }
}
