package io.emberline.agent.internal.lineage.catalog;

import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.BoundedMap;
import java.net.URI;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * What earlier plans and statements showed of tables, for the statements whose plans hold only a
 * name. It stands in for the catalog, whose client the job needs for itself.
 */
public final class TableMemory {
  public static final String SESSION_CATALOG = "spark_catalog";

  private static final int MAX_TABLES = 500;

  private final Map<String, KnownTable> tables;
  private final Map<String, URI> databases = new BoundedMap<>(MAX_TABLES);
  private final Map<DatasetName, Dataset> descriptions = new BoundedMap<>(MAX_TABLES);
  private final Set<String> warnedOf = new HashSet<>();

  public TableMemory() {
    this(MAX_TABLES);
  }

  /** Tables without schemas are small, so a replay can keep more. */
  public TableMemory(int maxTables) {
    tables = new BoundedMap<>(maxTables);
  }

  public static String key(TableIdentifier table) {
    return key(SESSION_CATALOG, databaseOf(table) + "." + table.table());
  }

  public static String key(String catalog, String table) {
    return (catalog + "." + table).toLowerCase(Locale.ROOT);
  }

  static String databaseOf(TableIdentifier table) {
    return Objects.requireNonNullElse(Scala.orNull(table.database()), "default");
  }

  public @Nullable KnownTable find(String key) {
    return tables.get(key);
  }

  public void remember(String key, KnownTable table) {
    tables.put(key, table);
    describes(table.dataset());
  }

  /** Remembers how a connector has named a table, beside what its catalog entry said. */
  public void named(String key, Dataset dataset) {
    KnownTable known = tables.get(key);
    boolean isSame = known != null && known.dataset().name().equals(dataset.name());
    remember(key, known != null && isSame ? known.with(dataset) : KnownTable.of(dataset));
  }

  public void forget(String key) {
    KnownTable gone = tables.remove(key);
    if (gone != null) {
      descriptions.remove(gone.dataset().name());
    }
  }

  public void databaseLies(String database, URI location) {
    databases.put(database.toLowerCase(Locale.ROOT), location);
  }

  @Nullable URI locationOf(String database) {
    return databases.get(database.toLowerCase(Locale.ROOT));
  }

  /** Remembers a dataset's columns and symlinks, for an RDD that reads it without a plan. */
  public void describes(Dataset dataset) {
    if (!dataset.schema().isEmpty() && (!dataset.symlinks().isEmpty() || !hasSymlink(dataset))) {
      descriptions.put(dataset.name(), KnownTable.description(dataset));
    }
  }

  public @Nullable Dataset descriptionOf(DatasetName name) {
    return descriptions.get(name);
  }

  boolean isFirstWarningOf(String cause) {
    return warnedOf.add(cause);
  }

  private boolean hasSymlink(Dataset dataset) {
    Dataset known = descriptions.get(dataset.name());
    return known != null && !known.symlinks().isEmpty();
  }
}
