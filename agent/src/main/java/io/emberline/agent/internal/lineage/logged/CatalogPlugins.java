package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.plantext.TableId;
import io.emberline.agent.spi.SessionTables;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.StandardFacets;
import io.emberline.settings.internal.Redactor;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The catalogs that a logged application had set up, and the tables of Iceberg's among them. */
final class CatalogPlugins {
  private static final String PREFIX = "spark.sql.catalog.";
  private static final Pattern METADATA_TABLE =
      Pattern.compile(
          "(?:all_)?(?:(?:data_|delete_)?files|entries|manifests)"
              + "|history|snapshots|partitions|refs|metadata_log_entries|position_deletes");

  private final LoggedCatalog catalog;

  CatalogPlugins(LoggedCatalog catalog) {
    this.catalog = catalog;
  }

  /** A plan prints a catalog as its class, which names it only if no other is of that class. */
  @Nullable String nameOf(String printed) {
    if (printed.matches(".*(?:SessionCatalog|DeltaCatalog)\\b.*")) {
      return TableId.SESSION_CATALOG;
    }
    String type = printed.replaceFirst("@.*", "");
    List<String> fitting = new ArrayList<>();
    for (String key : catalog.settings.keys()) {
      if (key.startsWith(PREFIX) && type.equals(catalog.settings.get(key))) {
        fitting.add(key.substring(PREFIX.length()));
      }
    }
    return fitting.size() == 1 ? fitting.get(0) : null;
  }

  /** Whether this is the full name of a table in one of Iceberg's catalogs. */
  boolean isIceberg(String name) {
    List<String> parts = TableId.parts(name);
    String type = parts.size() < 2 ? null : catalog.settings.get(PREFIX + parts.get(0));
    return type != null && type.contains(".iceberg.");
  }

  /** Only a Hadoop catalog's tables lie where their names say. */
  LoggedUse iceberg(String name) {
    URI typed = name.contains("/") ? catalog.settings.qualify(name.replaceFirst("#.*", "")) : null;
    if (typed != null) {
      return stored(typed, null);
    }
    List<String> parts = TableId.parts(name);
    if (!isIceberg(name)) {
      return LoggedUse.unknown("which catalog holds " + (parts.isEmpty() ? "a table" : name));
    }
    TableId table = TableId.of(parts.get(0), parts.subList(1, parts.size()));
    if (parts.size() > 3 && METADATA_TABLE.matcher(table.table()).matches()) {
      return LoggedUse.of(
          iceberg(name.substring(0, name.lastIndexOf('.'))).datasets(),
          "The rows of " + name + " are not those of its table, and are credited to none");
    }
    String warehouse = setting(table, "warehouse");
    URI root = catalog.settings.qualify(warehouse);
    if (typeOf(table).equals("hadoop") && warehouse != null && root != null) {
      return stored(
          new Path(new Path(root), String.join("/", table.path())).toUri(),
          catalog.names.symlink(new Path(warehouse).toUri(), table.inCatalog()));
    }
    return LoggedCatalog.byName(table, nameInCatalog(table));
  }

  private LoggedUse stored(URI location, @Nullable DatasetName link) {
    return LoggedUse.of(
        catalog
            .names
            .at(location)
            .symlinks(link == null ? List.of() : List.of(link))
            .facets(List.of(StandardFacets.storage("iceberg", null)))
            .build());
  }

  private @Nullable DatasetName nameInCatalog(TableId table) {
    String uri = setting(table, "uri");
    switch (typeOf(table)) {
      case "rest":
      case "nessie":
        return uri == null
            ? null
            : catalog.names.symlink(Redactor.withoutCredentials(uri), table.inCatalog());
      case "glue":
        String arn = catalog.metastore().glueArn(setting(table, "glue.id"));
        return arn == null
            ? null
            : catalog.names.symlink(arn, "table/" + String.join("/", table.path()));
      case "hive":
        URI metastore = uri != null ? SessionTables.hiveUri(uri) : catalog.metastore().hiveUri();
        return metastore == null ? null : catalog.names.symlink(metastore, table.inCatalog());
      default:
        return null;
    }
  }

  private String typeOf(TableId table) {
    String implementation = Objects.requireNonNullElse(setting(table, "catalog-impl"), "hive");
    return Objects.requireNonNullElse(
            setting(table, "type"), implementation.replaceAll(".*\\.|Catalog", ""))
        .toLowerCase(Locale.ROOT);
  }

  private @Nullable String setting(TableId table, String key) {
    return catalog.settings.get(PREFIX + table.catalog() + "." + key);
  }
}
