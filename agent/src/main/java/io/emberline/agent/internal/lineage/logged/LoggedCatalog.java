package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.guard.privacy.Secrets;
import io.emberline.agent.internal.lineage.catalog.Metastore;
import io.emberline.agent.internal.lineage.naming.DatasetNames;
import io.emberline.agent.internal.plantext.TableId;
import io.emberline.agent.internal.stores.files.FileRoots;
import io.emberline.agent.internal.stores.jdbc.Database;
import io.emberline.agent.spi.ResolvedDataset;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.BoundedMap;
import io.emberline.facets.internal.StandardFacets;
import io.emberline.settings.internal.Redactor;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Names what a log speaks of, and remembers where its tables were seen to lie. */
final class LoggedCatalog {
  private static final int REMEMBERED_TABLES = 10_000;

  final LoggedSettings settings;
  final DatasetNames names;
  final Secrets secrets;
  private final Map<String, URI> locations = new BoundedMap<>(REMEMBERED_TABLES);

  LoggedCatalog(LoggedSettings settings, DatasetNames names, Secrets secrets) {
    this.settings = settings;
    this.names = names;
    this.secrets = secrets;
  }

  Dataset at(URI location) {
    return names.at(location).build();
  }

  /** Groups paths as the listener does, but can tell a file from a folder only by its name. */
  List<Dataset> rootsOf(List<URI> paths) {
    return FileRoots.datasetsOf(paths, names::at);
  }

  Dataset table(TableId table, URI location) {
    locations.put(key(table), location);
    DatasetName link = symlink(table, location);
    return names.at(location).symlinks(link == null ? List.of() : List.of(link)).build();
  }

  /** For a table that stands in a plan without its location. */
  LoggedUse table(TableId table) {
    URI location = locationOf(table);
    if (location != null) {
      return LoggedUse.of(table(table, location));
    }
    // A warehouse on the driver's own disk says nothing of which metastore is meant.
    DatasetName link = symlink(table, warehouse());
    return byName(table, link == null || link.namespace().startsWith("file") ? null : link);
  }

  static LoggedUse byName(TableId table, @Nullable DatasetName inCatalog) {
    String what = "where the table " + table.shown() + " lies";
    return inCatalog == null
        ? LoggedUse.unknown(what)
        : LoggedUse.noting(
            Dataset.named(inCatalog).symlinks(List.of(inCatalog)).build(),
            "The log does not say " + what + ", so it goes by its name in the catalog");
  }

  Dataset delta(URI location, @Nullable TableId table) {
    return (table == null ? at(location) : table(table, location))
        .toBuilder().facets(List.of(StandardFacets.storage("delta", "parquet"))).build();
  }

  LoggedUse inDatabase(Map<String, String> options, String table) {
    // Spark redacts the URL unless it is told not to.
    if (!options.containsKey("url")
        || options.getOrDefault("url", "").matches("jdbc:derby:\\w+(;.*)?")) {
      return LoggedUse.unknown("which database holds the table " + table);
    }
    ResolvedDataset name = new Database(options, Redactor::isSecretKey).table(table);
    return LoggedUse.of(names.named(name.namespace(), name.name()).build());
  }

  @Nullable URI locationOf(TableId table) {
    return locations.get(key(table));
  }

  void forget(TableId table) {
    locations.remove(key(table));
  }

  /** Returns where a new managed table lies, if no metastore can have a say in that. */
  @Nullable URI managedLocation(TableId table) {
    boolean isCertain =
        table.catalog().equals(TableId.SESSION_CATALOG)
            && table.path().get(0).equals("default")
            && !metastore().isHive();
    return isCertain
        ? new Path(new Path(warehouse()), table.table().toLowerCase(Locale.ROOT)).toUri()
        : null;
  }

  Metastore metastore() {
    return new Metastore(settings::get, this::warehouse, names);
  }

  private @Nullable DatasetName symlink(TableId table, URI location) {
    return table.catalog().equals(TableId.SESSION_CATALOG) && table.path().size() == 2
        ? metastore().symlink(table.path().get(0), table.table(), location)
        : null;
  }

  private URI warehouse() {
    String given = settings.get("spark.sql.warehouse.dir");
    given = given != null ? given : settings.get("hive.metastore.warehouse.dir");
    URI folder = given != null ? settings.qualify(given) : settings.local("spark-warehouse");
    return Objects.requireNonNullElse(folder, URI.create("file:/spark-warehouse"));
  }

  private static String key(TableId table) {
    return (table.catalog() + "." + table.inCatalog()).toLowerCase(Locale.ROOT);
  }
}
