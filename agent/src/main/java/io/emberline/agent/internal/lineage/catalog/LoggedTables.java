package io.emberline.agent.internal.lineage.catalog;

import io.emberline.agent.internal.lineage.naming.DatasetNames;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.Place;
import io.emberline.facets.Dataset;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * The session catalog of a logged application. A table's location is known only once it was seen.
 */
public final class LoggedTables extends SessionCatalogView {
  /**
   * @param usualWarehouse stands in if no setting names one
   */
  public LoggedTables(
      Supplier<URI> usualWarehouse, DatasetNames names, TableMemory memory, Naming context) {
    super(
        () -> Objects.requireNonNullElseGet(warehouseIn(context), usualWarehouse),
        names,
        memory,
        context);
  }

  /** A log gives a location only where the table is, so it is remembered. */
  @Override
  public Dataset.Builder at(URI location, TableIdentifier table) {
    Dataset.Builder dataset =
        isInSession(table) ? super.at(location, table) : context.datasetAt(location);
    memory.remember(key(table), KnownTable.of(dataset.build(), location, false, 0, true));
    return dataset;
  }

  @Override
  public @Nullable URI knownLocation(TableIdentifier table) {
    KnownTable known = memory.find(key(table));
    return known == null ? null : known.location();
  }

  public void forget(TableIdentifier table) {
    memory.forget(key(table));
  }

  /** Describes a table that stands in a plan without its location. */
  public LoggedUse.Builder use(TableIdentifier table) {
    URI location = knownLocation(table);
    if (location != null) {
      return LoggedUse.of(at(location, table).build());
    }
    Dataset named = byName(table).build();
    // A warehouse on the driver's own disk says nothing of which metastore is meant.
    return !isInSession(table)
            || named.symlinks().isEmpty()
            || named.name().namespace().startsWith("file")
        ? LoggedUse.unknown(Loss.NO_LOGGED_LOCATION.of(shown(table)))
        : LoggedUse.of(named).gap(Loss.ONLY_LOGGED_NAME.of(shown(table)));
  }

  /** Returns a name as a user would write it. */
  public static String shown(TableIdentifier table) {
    boolean namesCatalog =
        !List.of("", TableMemory.SESSION_CATALOG).contains(Place.catalogOf(table));
    return (namesCatalog ? Place.catalogOf(table) + "." : "") + Place.nameInCatalog(table);
  }

  private static boolean isInSession(TableIdentifier table) {
    return Place.catalogOf(table).equals(TableMemory.SESSION_CATALOG)
        && table.database().isDefined();
  }

  private static String key(TableIdentifier table) {
    return TableMemory.key(Place.catalogOf(table), Place.nameInCatalog(table));
  }

  private static @Nullable URI warehouseIn(Naming context) {
    String given = context.setting("spark.sql.warehouse.dir");
    given = given != null ? given : context.setting("hive.metastore.warehouse.dir");
    return given == null ? null : context.qualify(given);
  }
}
