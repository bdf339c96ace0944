package io.emberline.agent.internal.connectors.iceberg;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Lookups;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.naming.Metastore;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Facet;
import io.emberline.facets.internal.StandardFacets;
import io.emberline.settings.internal.Redactor;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.jspecify.annotations.Nullable;

/** One of the session's Iceberg catalogs, as its settings describe it. */
final class IcebergCatalog {
  private final String name;
  private final Context context;
  private final String type;

  IcebergCatalog(String name, Context context) {
    this.name = name;
    this.context = context;
    String given = setting("type");
    String implementation = setting("catalog-impl");
    if (given != null) {
      type = given.toLowerCase(Locale.ROOT);
    } else if (implementation != null) {
      type =
          implementation
              .substring(implementation.lastIndexOf('.') + 1)
              .replace("Catalog", "")
              .toLowerCase(Locale.ROOT);
    } else {
      type = "hive";
    }
  }

  /** Loads a table by a name as SQL takes it. Returns null if there is none. */
  static @Nullable V2Table lookUp(SparkSession session, List<String> parts) {
    org.apache.spark.sql.connector.catalog.CatalogManager catalogs =
        session.sessionState().catalogManager();
    boolean namesCatalog =
        parts.size() > 1
            && (parts.get(0).equals("spark_catalog")
                || session.sessionState().conf().contains("spark.sql.catalog." + parts.get(0)));
    CatalogPlugin catalog =
        namesCatalog ? catalogs.catalog(parts.get(0)) : catalogs.currentCatalog();
    String[] namespace =
        parts.size() == 1
            ? catalogs.currentNamespace()
            : parts.subList(namesCatalog ? 1 : 0, parts.size() - 1).toArray(new String[0]);
    return catalog instanceof TableCatalog
        ? Lookups.table(
            (TableCatalog) catalog, Identifier.of(namespace, parts.get(parts.size() - 1)))
        : null;
  }

  Facet facet() {
    String uri = setting("uri");
    String warehouse = setting("warehouse");
    return StandardFacets.catalog(
        "iceberg",
        type,
        name,
        uri == null ? null : Redactor.PATTERNS.mask(uri),
        warehouse == null ? null : Redactor.PATTERNS.mask(warehouse));
  }

  @Nullable DatasetName symlink(String table) {
    String uri = setting("uri");
    switch (type) {
      case "hadoop":
        String warehouse = setting("warehouse");
        return warehouse == null
            ? null
            : context.names().symlink(new org.apache.hadoop.fs.Path(warehouse).toUri(), table);
      case "rest":
      case "nessie":
        return uri == null
            ? null
            : context.names().symlink(Redactor.withoutCredentials(uri), table);
      case "glue":
        String arn = context.metastore().glueArn(setting("glue.id"));
        return arn == null
            ? null
            : context.names().symlink(arn, "table/" + table.replace('.', '/'));
      default:
        URI metastore = uri != null ? Metastore.hiveUri(uri) : context.metastore().hiveUri();
        return metastore == null ? null : context.names().symlink(metastore, table);
    }
  }

  private @Nullable String setting(String key) {
    String value =
        context
            .session()
            .sessionState()
            .conf()
            .getConfString("spark.sql.catalog." + name + "." + key, null);
    return value == null || value.isBlank() ? null : value;
  }
}
