package io.emberline.agent.internal.lineage.catalog;

import io.emberline.agent.internal.lineage.naming.DatasetNames;
import io.emberline.agent.spi.SessionTables;
import io.emberline.facets.DatasetName;
import java.net.URI;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Says by which name Spark's session catalog knows a table, from settings alone. */
final class Metastore {
  private static final String GLUE_FACTORY = "AWSGlueDataCatalogHiveClientFactory";

  private final Function<String, @Nullable String> settings;
  private final Supplier<URI> warehouse;
  private final DatasetNames names;

  Metastore(
      Function<String, @Nullable String> settings, Supplier<URI> warehouse, DatasetNames names) {
    this.settings = settings;
    this.warehouse = warehouse;
    this.names = names;
  }

  @Nullable DatasetName symlink(String database, String table, URI location) {
    if (isGlue()) { // EMR sets a metastore's address even then, though it holds no table
      String arn = glueArn(null);
      return arn == null ? null : names.symlink(arn, "table/" + database + "/" + table);
    }
    URI metastore = isHive() ? hiveUri() : null;
    if (metastore != null) {
      return names.symlink(metastore, database + "." + table);
    }
    return contains(warehouse(), location)
        ? names.symlink(warehouse(), database + "." + table)
        : null;
  }

  boolean isGlue() {
    String factory = setting("hive.metastore.client.factory.class");
    return factory != null && factory.endsWith(GLUE_FACTORY);
  }

  boolean isHive() {
    return "hive".equals(setting("spark.sql.catalogImplementation"));
  }

  boolean isRemote() {
    return isGlue() || (isHive() && hiveUri() != null);
  }

  /** AWS is never asked. */
  @Nullable String glueArn(@Nullable String catalogId) {
    String region = firstOf(System.getenv("AWS_DEFAULT_REGION"), System.getenv("AWS_REGION"));
    String account =
        firstOf(
            catalogId,
            firstOf(setting("hive.metastore.glue.catalogid"), setting("spark.glue.accountId")));
    return region == null || account == null ? null : "arn:aws:glue:" + region + ":" + account;
  }

  @Nullable URI hiveUri() {
    String uris = firstOf(setting("spark.sql.hive.metastore.uris"), setting("hive.metastore.uris"));
    return uris == null ? null : SessionTables.hiveUri(uris);
  }

  URI warehouse() {
    return warehouse.get();
  }

  private boolean contains(URI folder, URI location) {
    String prefix = names.untrimmed(folder);
    return names.of(folder).namespace().equals(names.of(location).namespace())
        && (prefix.equals("/") || (names.untrimmed(location) + "/").startsWith(prefix + "/"));
  }

  private @Nullable String setting(String key) {
    return settings.apply(key);
  }

  private static @Nullable String firstOf(@Nullable String first, @Nullable String second) {
    if (first != null && !first.isBlank()) {
      return first;
    }
    return second == null || second.isBlank() ? null : second;
  }
}
