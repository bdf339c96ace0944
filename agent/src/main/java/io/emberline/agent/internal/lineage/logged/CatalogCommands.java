package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.lineage.logged.LoggedWrite.Counted;
import io.emberline.agent.internal.plantext.Arguments;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.TableId;
import io.emberline.facets.Lifecycle;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The commands on tables of a catalog plug-in, such as Iceberg's or Delta's. */
final class CatalogCommands implements CommandReader {
  private static final Pattern WRITES =
      Pattern.compile(
          "(?:AppendData|OverwriteByExpression|OverwritePartitionsDynamic)(?:ExecV1)?"
              + "|ReplaceData|WriteDelta|WriteToDataSourceV2");
  private static final Pattern DEFINES =
      Pattern.compile("(?:Atomic)?(?:Create|Replace)Table(?:AsSelect)?|(?:Drop|Alter|Rename)Table");
  private static final Pattern KEEPS_NOTHING = Pattern.compile("Noop|Console|Memory|Foreach");
  private static final Pattern ICEBERG_TABLE = Pattern.compile("Iceberg\\w*Write\\(table=(.+?), ");
  private static final Pattern DELTA_FOLDER =
      Pattern.compile("DeltaTableV2\\([^,]*,(.+?),(?:Some\\(|None)");
  private static final Pattern DELTA_NAME = Pattern.compile(",Some\\(([\\w.]+)\\),(?:None|Some)");
  private static final Pattern GIVEN_LOCATION =
      Pattern.compile("Some\\(delta\\),Map\\([^()]*\\),Some\\((.+?)\\),");

  private final LoggedCatalog catalog;
  private final CatalogPlugins plugins;

  CatalogCommands(LoggedCatalog catalog) {
    this.catalog = catalog;
    plugins = new CatalogPlugins(catalog);
  }

  @Override
  public LoggedWrite.@Nullable Builder read(LoggedNode node, String kind, Arguments arguments) {
    if (WRITES.matcher(kind).matches()) {
      return write(node, kind, arguments)
          .lifecycle(kind.startsWith("Overwrite") ? Lifecycle.OVERWRITE : null)
          .isRowLevel(kind.equals("ReplaceData") || kind.equals("WriteDelta"));
    }
    if (kind.equals("DeleteFromTable")) {
      String table = arguments.part(0);
      return LoggedWrite.by(node, Counted.NOWHERE)
          .use(plugins.iceberg(table))
          .jobSuffix(TableId.parts(table).isEmpty() ? null : table)
          .isRowLevel(true);
    }
    return DEFINES.matcher(kind).matches() ? definition(node, kind, arguments) : null;
  }

  private LoggedWrite.Builder write(LoggedNode node, String kind, Arguments arguments) {
    String iceberg = arguments.find(ICEBERG_TABLE);
    if (iceberg != null) {
      return LoggedWrite.by(node, Counted.BY_ICEBERG)
          .use(plugins.iceberg(iceberg))
          .jobSuffix(iceberg);
    }
    if (arguments.text().contains("SparkPositionDeltaWrite")) { // its scan names the table
      return LoggedWrite.by(node, Counted.BY_ICEBERG);
    }
    if (arguments.text().contains("DeltaTableV2")) {
      URI folder = catalog.settings.qualify(arguments.find(DELTA_FOLDER));
      TableId table = TableId.parse(arguments.find(DELTA_NAME));
      String prefix = kind.startsWith("Append") ? TableId.SESSION_CATALOG + "." : "";
      return LoggedWrite.by(node, Counted.BY_FILE_WRITER)
          .use(folder == null ? null : LoggedUse.of(catalog.delta(folder, table)))
          .jobSuffix(table == null ? null : prefix + table.inCatalog());
    }
    List<String> parts = arguments.parts();
    String writer = parts.get(parts.size() - 1);
    return KEEPS_NOTHING.matcher(writer).find()
        ? LoggedWrite.by(node, Counted.NOWHERE)
            .use(LoggedUse.NOTHING)
            .jobSuffix(writer.contains("Noop") ? "noop-table" : null)
        : LoggedWrite.by(node, Counted.BY_TASKS);
  }

  /** The arguments begin with the catalog's class and the table's name in it. */
  private LoggedWrite.Builder definition(LoggedNode node, String kind, Arguments arguments) {
    int first = arguments.part(0).startsWith("[") ? 1 : 0; // Databricks puts columns before them
    String plugin = arguments.part(first);
    List<String> path = TableId.parts(arguments.part(first + 1));
    boolean isIceberg = plugin.contains(".iceberg.");
    boolean fills = kind.endsWith("AsSelect");
    LoggedWrite.Builder write =
        LoggedWrite.by(node, fills && isIceberg ? Counted.BY_ICEBERG : Counted.NOWHERE)
            .lifecycle(lifecycleOf(kind))
            .needsJob(fills);
    String name = plugins.nameOf(plugin);
    if (path.isEmpty()) {
      return write;
    }
    write.jobSuffix(
        kind.contains("Create") || kind.contains("Replace") ? String.join(".", path) : null);
    if (name == null && fills && !isIceberg) { // as on Databricks, where Delta's log may tell
      TableId table = TableId.of(TableId.UNKNOWN_CATALOG, path);
      catalog.forget(table);
      return write.table(table);
    }
    if (name == null || kind.equals("RenameTable")) {
      return write.use(LoggedUse.unknown("which catalog holds " + String.join(".", path)));
    }
    TableId table = TableId.of(name, path);
    write.table(table);
    if (isIceberg) {
      return write.use(plugins.iceberg(name + "." + table.inCatalog()));
    }
    if (kind.contains("Create")) {
      catalog.forget(table);
    }
    URI folder = deltaFolder(table, arguments);
    return folder == null ? write : write.use(LoggedUse.of(catalog.delta(folder, table)));
  }

  private @Nullable URI deltaFolder(TableId table, Arguments arguments) {
    if (!arguments.text().contains("Some(delta),")) {
      return null;
    }
    boolean isManaged = arguments.text().contains("Some(delta),Map(),None,");
    return isManaged && catalog.locationOf(table) == null
        ? catalog.managedLocation(table)
        : catalog.settings.qualify(arguments.find(GIVEN_LOCATION));
  }

  private static Lifecycle lifecycleOf(String kind) {
    if (kind.contains("Create")) {
      return Lifecycle.CREATE;
    }
    return kind.contains("Replace")
        ? Lifecycle.OVERWRITE
        : kind.equals("DropTable") ? Lifecycle.DROP : Lifecycle.ALTER;
  }
}
