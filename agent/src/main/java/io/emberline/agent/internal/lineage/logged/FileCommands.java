package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.lineage.logged.LoggedWrite.Counted;
import io.emberline.agent.internal.plantext.Arguments;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.TableId;
import io.emberline.facets.Lifecycle;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spark's own commands on files and on the tables of its session catalog. */
final class FileCommands implements CommandReader {
  static final Pattern QUOTED_TABLE = Pattern.compile("(?:^|, )((?:`[^`]+`\\.)+`[^`]+`)");

  /** A path may hold commas, so it ends where the static partitions or a flag begin. */
  private static final Pattern OUTPUT_PATH =
      Pattern.compile("^(.+?), (?:(?:\\[|Map\\().*?[\\])], )?(?:true|false), ", Pattern.DOTALL);

  private static final Pattern MODE =
      Pattern.compile(", (Append|Overwrite|ErrorIfExists|Ignore)(?:, |$)");
  private static final Pattern TABLE_LOCATION = Pattern.compile("HiveTempPath\\((\\w+:/.*)\\)");
  private static final Pattern HIVE_TABLE = Pattern.compile("Database: ?(\\w+, TableName: \\w+)");
  private static final Pattern OVERWRITES = Pattern.compile(", (true|false), (?:true|false), ");
  private static final Pattern FOLDER =
      Pattern.compile("Storage\\(Location: (.+?)(?:, Serde|\\), )");

  private static final Map<String, Lifecycle> DEFINITIONS =
      Map.of(
          "CreateDataSourceTableCommand", Lifecycle.CREATE,
          "CreateTableCommand", Lifecycle.CREATE,
          "CreateTableLikeCommand", Lifecycle.CREATE,
          "DropTableCommand", Lifecycle.DROP,
          "AlterTableRenameCommand", Lifecycle.RENAME,
          "TruncateTableCommand", Lifecycle.TRUNCATE,
          "RepairTableCommand", Lifecycle.ALTER);

  private final LoggedCatalog catalog;

  FileCommands(LoggedCatalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public LoggedWrite.@Nullable Builder read(LoggedNode node, String kind, Arguments arguments) {
    switch (kind) {
      case "InsertIntoHadoopFsRelationCommand":
        return insert(node, arguments);
      case "InsertIntoHiveTable":
        return insertIntoHive(node, arguments);
      case "CreateDataSourceTableAsSelectCommand":
      case "CreateHiveTableAsSelectCommand":
      case "OptimizedCreateHiveTableAsSelectCommand":
        return createAsSelect(node, arguments);
      case "InsertIntoDataSourceDirCommand":
        return LoggedWrite.by(node, Counted.NOWHERE).needsJob(true);
      case "InsertIntoHiveDirCommand":
        URI folder =
            arguments.part(0).equals("true")
                ? null
                : catalog.settings.qualify(arguments.find(FOLDER));
        return toFolder(node, folder, null).lifecycle(Lifecycle.OVERWRITE);
      case "CreateViewCommand":
        return arguments.text().contains("PersistedView") ? view(node, arguments) : null;
      default:
        boolean changesTable =
            DEFINITIONS.containsKey(kind) || kind.matches("AlterTable\\w+Command|LoadDataCommand");
        return changesTable ? definition(node, kind, arguments) : null;
    }
  }

  private LoggedWrite.Builder insert(LoggedNode node, Arguments arguments) {
    URI folder = catalog.settings.qualify(arguments.find(OUTPUT_PATH));
    return toFolder(node, folder, TableId.parse(arguments.find(QUOTED_TABLE)))
        .lifecycle("Overwrite".equals(arguments.find(MODE)) ? Lifecycle.OVERWRITE : null);
  }

  private LoggedWrite.Builder toFolder(
      LoggedNode node, @Nullable URI folder, @Nullable TableId table) {
    LoggedWrite.Builder write = LoggedWrite.by(node, Counted.ON_NODE).needsJob(true);
    return folder == null
        ? write.use(LoggedUse.unknown("which folder was written"))
        : write
            .use(LoggedUse.of(table == null ? catalog.at(folder) : catalog.table(table, folder)))
            .folder(folder)
            .jobSuffix(catalog.names.jobSuffix(folder));
  }

  private LoggedWrite.Builder insertIntoHive(LoggedNode node, Arguments arguments) {
    TableId table = TableId.parse(arguments.find(QUOTED_TABLE));
    URI location = catalog.settings.qualify(arguments.find(TABLE_LOCATION)); // since Spark 4
    location = location == null && table != null ? catalog.locationOf(table) : location;
    LoggedWrite.Builder write = toFolder(node, location, table);
    if (location == null && table != null) {
      write.use(catalog.table(table)).jobSuffix(suffixOf(table));
    }
    return write.lifecycle("true".equals(arguments.find(OVERWRITES)) ? Lifecycle.OVERWRITE : null);
  }

  /**
   * Since Spark 3.4 an insert inside it has the path and the figures. Before, none has the path.
   */
  private LoggedWrite.Builder createAsSelect(LoggedNode node, Arguments arguments) {
    String hive = arguments.find(HIVE_TABLE);
    TableId table =
        TableId.parse(hive != null ? hive.replace(", TableName: ", ".") : arguments.part(0));
    String mode = arguments.find(MODE);
    Lifecycle change = "Overwrite".equals(mode) ? Lifecycle.OVERWRITE : Lifecycle.CREATE;
    if (table != null && !"Append".equals(mode) && !"Ignore".equals(mode)) {
      catalog.forget(table);
    }
    return LoggedWrite.by(node, node.children().isEmpty() ? Counted.NOWHERE : Counted.ON_NODE)
        .table(table)
        .jobSuffix(table == null ? null : suffixOf(table))
        .lifecycle("Append".equals(mode) ? null : change)
        .needsJob(true);
  }

  private LoggedWrite.Builder view(LoggedNode node, Arguments arguments) {
    TableId view = TableId.parse(arguments.part(0));
    String name = view == null ? "a view" : "the view " + view.shown();
    return LoggedWrite.by(node, Counted.NOWHERE).use(LoggedUse.unknown("what " + name + " holds"));
  }

  private LoggedWrite.Builder definition(LoggedNode node, String kind, Arguments arguments) {
    TableId table = TableId.parse(arguments.part(0));
    Lifecycle change = DEFINITIONS.getOrDefault(kind, Lifecycle.ALTER);
    LoggedWrite.Builder write = LoggedWrite.by(node, Counted.NOWHERE);
    if (table == null) {
      return write;
    }
    URI location = catalog.locationOf(table);
    // The new place of a moved table is not logged, and the old one no longer holds.
    if (change == Lifecycle.RENAME || kind.equals("AlterTableSetLocationCommand")) {
      catalog.forget(table);
      return write.use(LoggedUse.unknown("where the table " + table.shown() + " lies now"));
    }
    boolean mayDoNothing = change == Lifecycle.CREATE && arguments.text().endsWith("true");
    boolean isPartial = change == Lifecycle.TRUNCATE && arguments.parts().size() > 1;
    if (List.of("CreateDataSourceTableCommand", "LoadDataCommand").contains(kind)) {
      write.jobSuffix(suffixOf(table));
    } else if (change == Lifecycle.TRUNCATE && location != null) {
      write.jobSuffix(catalog.names.jobSuffix(location));
    }
    return write
        .table(table)
        .use(catalog.table(table))
        .lifecycle(
            mayDoNothing || kind.equals("LoadDataCommand")
                ? null
                : isPartial ? Lifecycle.ALTER : change);
  }

  private static String suffixOf(TableId table) {
    return String.join("_", table.path());
  }
}
