package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.lineage.logged.LoggedWrite.Counted;
import io.emberline.agent.internal.plantext.Arguments;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.TableId;
import io.emberline.facets.Lifecycle;
import java.net.URI;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A save through a provider such as JDBC or Delta, and Delta's own commands. */
final class SourceCommands implements CommandReader {
  private static final Pattern DELTA_FOLDER =
      Pattern.compile("Delta\\[version=-?\\d+, (.+?)](?:, |$)");
  private static final Pattern OUTPUT_FOLDER = Pattern.compile("OutputSpec\\((.+?),Map\\(");
  private static final Pattern TABLE_NAME = Pattern.compile("[\\w.\"`$\\[\\]]+");

  private final LoggedCatalog catalog;

  SourceCommands(LoggedCatalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public LoggedWrite.@Nullable Builder read(LoggedNode node, String kind, Arguments arguments) {
    switch (kind) {
      case "SaveIntoDataSourceCommand":
        return save(node, arguments);
      case "InsertIntoDataSourceCommand":
        return LoggedWrite.by(node, Counted.BY_TASKS).needsJob(true);
      case "WriteIntoDeltaCommand":
        return writeFiles(node, arguments);
      case "MergeIntoCommand":
      case "UpdateCommand":
      case "DeleteCommand":
        return changeRows(node, arguments);
      default:
        return null;
    }
  }

  private LoggedWrite.Builder save(LoggedNode node, Arguments arguments) {
    String provider = arguments.part(0).replaceAll("^.*\\.|@.*$", "");
    Map<String, String> options = Arguments.options(arguments.part(1));
    String mode = arguments.part(2);
    LoggedWrite.Builder write =
        LoggedWrite.by(node, Counted.BY_TASKS)
            .lifecycle(mode.equals("Overwrite") ? Lifecycle.OVERWRITE : null)
            .needsJob(true);
    URI folder = catalog.settings.qualify(options.get("path"));
    if (provider.equals("DeltaDataSource")) {
      return write
          .counted(Counted.BY_FILE_WRITER)
          .use(folder == null ? null : LoggedUse.of(catalog.delta(folder, null)))
          .jobSuffix(folder == null ? null : catalog.names.jobSuffix(folder));
    }
    String table = options.getOrDefault("dbtable", "");
    if (provider.equals("JdbcRelationProvider") && TABLE_NAME.matcher(table).matches()) {
      return write.use(catalog.inDatabase(options, table)).jobSuffix(table);
    }
    String by = provider.matches("\\w+") ? provider : "a data source";
    return write.use(LoggedUse.unknown("what " + by + " wrote"));
  }

  /** Databricks runs this inside each statement that adds files to a table, or to its log. */
  private LoggedWrite.@Nullable Builder writeFiles(LoggedNode node, Arguments arguments) {
    URI folder = catalog.settings.qualify(arguments.find(OUTPUT_FOLDER));
    return folder == null || folder.getPath().contains("/_delta_log")
        ? null
        : LoggedWrite.by(node, Counted.ON_NODE)
            .use(LoggedUse.of(catalog.delta(folder, null)))
            .folder(folder)
            .jobSuffix(catalog.names.jobSuffix(folder));
  }

  private LoggedWrite.Builder changeRows(LoggedNode node, Arguments arguments) {
    TableId table = TableId.parse(arguments.find(FileCommands.QUOTED_TABLE));
    URI folder = catalog.settings.qualify(arguments.find(DELTA_FOLDER));
    return LoggedWrite.by(node, Counted.BY_DELTA_COMMAND)
        .table(table)
        .use(folder == null ? null : LoggedUse.of(catalog.delta(folder, table)))
        .jobSuffix(table == null ? null : table.table())
        .isRowLevel(true);
  }
}
