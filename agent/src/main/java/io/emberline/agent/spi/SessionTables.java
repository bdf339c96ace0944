package io.emberline.agent.spi;

import io.emberline.facets.Dataset;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Spark's session catalog, as settings and the plans seen so far describe it. */
public interface SessionTables {
  /** Describes a table that a plan has resolved: named by its location, with a symlink. */
  Dataset existing(CatalogTable table, StructType schema);

  /** Returns where a table that a plan has resolved lies. */
  URI location(CatalogTable table);

  /** Describes a table at a location, without claiming that it is there. */
  Dataset.Builder at(URI location, TableIdentifier table);

  /** Notes that a statement has made or replaced a table, for the statements that follow. */
  void created(TableIdentifier table, URI location, Dataset dataset, boolean isManaged);

  /** Returns where a table lies, or a new managed one would, if that is certain. */
  @Nullable URI knownLocation(TableIdentifier table);

  /** Returns where a managed table lies if its database is in the warehouse. It needs proof. */
  URI usualLocation(TableIdentifier table);

  /** Names a view, or a table whose location is not known, by its name in the catalog. */
  Dataset.Builder byName(TableIdentifier table);

  /** Returns {@code hive://host:port} of the first remote metastore, if there is one. */
  @Nullable URI metastore();

  /** Returns the Glue catalog's ARN, if settings give its region and account. */
  @Nullable String glueArn(@Nullable String catalogId);

  /** Returns {@code hive://host:port} of the first in a list of Thrift addresses. */
  static @Nullable URI hiveUri(String thriftUris) {
    try {
      String authority = new URI(thriftUris.split(",", 2)[0].trim()).getAuthority();
      return authority == null ? null : new URI("hive", authority, null, null, null);
    } catch (URISyntaxException e) {
      return null;
    }
  }
}
