package io.emberline.agent.internal.naming;

import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.StandardFacets;
import io.emberline.settings.internal.Redactor;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Says by which name Spark's session catalog knows a table, from settings alone. */
public final class Metastore {
  private static final String GLUE_FACTORY = "AWSGlueDataCatalogHiveClientFactory";

  private final SparkSession session;
  private final DatasetNames names;

  public Metastore(SparkSession session, DatasetNames names) {
    this.session = session;
    this.names = names;
  }

  /** Adds the symlink and the catalog facet of a table that lies at {@code location}. */
  public Dataset.Builder describe(Dataset.Builder dataset, TableIdentifier table, URI location) {
    String database = Scala.orNull(table.database());
    DatasetName link = symlink(database == null ? "default" : database, table.table(), location);
    dataset.symlinks(link == null ? List.of() : List.of(link));
    if (isHive()) {
      URI metastore = hiveUri();
      URI warehouse = warehouse();
      dataset.facets(
          List.of(
              StandardFacets.catalog(
                  "hive",
                  "hive",
                  "default",
                  metastore == null ? null : Redactor.PATTERNS.mask(metastore.toString()),
                  warehouse == null ? null : Redactor.PATTERNS.mask(warehouse.toString()))));
    }
    return dataset;
  }

  private @Nullable DatasetName symlink(String database, String table, URI location) {
    String factory = setting("hive.metastore.client.factory.class");
    String glue = factory != null && factory.endsWith(GLUE_FACTORY) ? glueArn(null) : null;
    if (glue != null) {
      return names.symlink(glue, "table/" + database + "/" + table);
    }
    URI metastore = isHive() ? hiveUri() : null;
    if (metastore != null) {
      return names.symlink(metastore, database + "." + table);
    }
    URI warehouse = warehouse();
    return warehouse != null && contains(warehouse, location)
        ? names.symlink(warehouse, database + "." + table)
        : null;
  }

  private boolean contains(URI folder, URI location) {
    String prefix = names.untrimmed(folder);
    return names.of(folder).namespace().equals(names.of(location).namespace())
        && (prefix.equals("/") || names.untrimmed(location).startsWith(prefix + "/"));
  }

  /**
   * Returns the Glue catalog's ARN, if settings give its region and account. AWS is never asked.
   */
  public @Nullable String glueArn(@Nullable String catalogId) {
    String region = firstOf(System.getenv("AWS_DEFAULT_REGION"), System.getenv("AWS_REGION"));
    String account =
        firstOf(
            catalogId,
            firstOf(setting("hive.metastore.glue.catalogid"), setting("spark.glue.accountId")));
    return region == null || account == null ? null : "arn:aws:glue:" + region + ":" + account;
  }

  /** Returns {@code hive://host:port} of the first remote metastore, if there is one. */
  public @Nullable URI hiveUri() {
    String uris = firstOf(setting("spark.sql.hive.metastore.uris"), setting("hive.metastore.uris"));
    return uris == null ? null : hiveUri(uris);
  }

  public static @Nullable URI hiveUri(String thriftUris) {
    try {
      String authority = new URI(thriftUris.split(",", 2)[0].trim()).getAuthority();
      return authority == null ? null : new URI("hive", authority, null, null, null);
    } catch (URISyntaxException e) {
      return null;
    }
  }

  /** Returns where a managed table lies unless its database has a location of its own. */
  public @Nullable URI defaultLocation(TableIdentifier table) {
    URI warehouse = warehouse();
    String database = Scala.orNull(table.database());
    String folder = database == null || database.equals("default") ? "" : database + ".db/";
    return warehouse == null
        ? null
        : new org.apache.hadoop.fs.Path(
                new org.apache.hadoop.fs.Path(warehouse), folder + table.table())
            .toUri();
  }

  private @Nullable URI warehouse() {
    String folder = session.sessionState().conf().warehousePath();
    return folder.isEmpty() ? null : DatasetNames.qualify(folder, session.sparkContext());
  }

  private boolean isHive() {
    return "hive".equals(setting("spark.sql.catalogImplementation"));
  }

  private @Nullable String setting(String key) {
    return firstOf(
        session.sessionState().conf().getConfString(key, null),
        session.sparkContext().hadoopConfiguration().get(key));
  }

  private static @Nullable String firstOf(@Nullable String first, @Nullable String second) {
    if (first != null && !first.isBlank()) {
      return first;
    }
    return second == null || second.isBlank() ? null : second;
  }
}
