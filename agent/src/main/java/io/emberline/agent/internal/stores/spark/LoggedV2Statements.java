package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.logged.LoggedContext;
import io.emberline.agent.internal.lineage.logged.LoggedPlace;
import io.emberline.agent.internal.plantext.TableId;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.internal.Loss;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The logged statements that create, alter, rename or drop a table of a V2 catalog. */
public final class LoggedV2Statements implements Connector {
  private static final String CATALOGS = "spark.sql.catalog.";
  private static final Pattern KINDS =
      Pattern.compile("(?:Atomic)?(?:Create|Replace)Table(?:AsSelect)?|(?:Drop|Alter|Rename)Table");

  /** Vendors wrap the session catalog in these without a setting. */
  private static final Pattern SESSION_CATALOG = Pattern.compile("(?:Session|Delta)Catalog\\b");

  /** The arguments begin with the catalog's class and the table's name in it. */
  @Override
  public @Nullable LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    String kind = endpoint.command();
    if (!KINDS.matcher(kind).matches()) {
      return null;
    }
    LoggedPlace command = (LoggedPlace) endpoint;
    int first = command.text().startsWith("[") ? 1 : 0; // Databricks puts columns before them
    List<String> path = TableId.parts(command.arguments.part(first + 1));
    LoggedUse.Builder use = LoggedUse.namedLater().unmetered();
    if (!path.isEmpty()) {
      String plugin = command.arguments.part(first);
      use =
          target(
                  kind,
                  path,
                  new LoggedPlace(
                      command.context, LoggedEndpoint.Kind.CATALOG, plugin, command.text()))
              .jobSuffix(kind.matches(".*(?:Create|Replace).*") ? String.join(".", path) : null);
    }
    boolean fills = kind.endsWith("AsSelect");
    return (fills ? use : use.unmetered()).lifecycle(lifecycleOf(kind)).needsJob(fills).build();
  }

  private static LoggedUse.Builder target(String kind, List<String> path, LoggedPlace plugin) {
    LoggedContext context = plugin.context;
    String catalog = nameOf(plugin.className(), context);
    boolean isUnknown = catalog.equals(TableId.UNKNOWN_CATALOG);
    // The write nested in one with a query may yet tell where its table lies.
    if (kind.equals("RenameTable") || (isUnknown && !kind.endsWith("AsSelect"))) {
      return LoggedUse.unknown(Loss.NO_LOGGED_CATALOG.of(String.join(".", path)));
    }
    TableIdentifier table = LoggedPlace.tableOf(catalog, path);
    if (isUnknown || kind.contains("Create")) {
      context.tables().forget(table);
    }
    LoggedUse own = context.ask(plugin.named(table));
    return (own != null ? own.toBuilder() : LoggedUse.namedLater().unmetered()).table(table);
  }

  /** A plan prints a catalog as its class, which names it only if no other is of that class. */
  private static String nameOf(String className, LoggedContext context) {
    if (SESSION_CATALOG.matcher(className).find()) {
      return TableId.SESSION_CATALOG;
    }
    List<String> keys = new ArrayList<>(context.settingKeys());
    keys.removeIf(key -> !key.startsWith(CATALOGS) || !className.equals(context.setting(key)));
    return keys.size() == 1 ? keys.get(0).substring(CATALOGS.length()) : TableId.UNKNOWN_CATALOG;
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
