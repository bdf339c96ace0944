package io.emberline.agent.internal.connectors;

import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import java.net.URI;
import java.util.Objects;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.types.StructType;

/** Describes the tables of Spark's session catalog. */
public final class CatalogTables {
  private CatalogTables() {}

  /** A table is named after its location, and has its own name as a symlink. */
  public static Dataset dataset(CatalogTable table, StructType schema, Context context) {
    URI location = location(table, context);
    Dataset.Builder dataset = context.names().at(location).schema(context.schema(schema));
    return context.metastore().describe(dataset, table.identifier(), location).build();
  }

  public static Dataset dataset(CatalogTable table, Context context) {
    return dataset(table, table.schema(), context);
  }

  public static URI location(CatalogTable table, Context context) {
    URI given = Scala.orNull(table.storage().locationUri());
    if (given == null) {
      return Objects.requireNonNull(
          context.metastore().defaultLocation(table.identifier()), "no warehouse is set");
    }
    return given.getScheme() != null ? given : context.qualify(given.getPath());
  }

  /** Gives a dataset the name that a table has in the catalog. */
  public static Dataset linked(Dataset dataset, TableIdentifier table, Context context) {
    String namespace = dataset.name().namespace();
    String name =
        dataset.locations().size() == 1 ? dataset.locations().get(0) : dataset.name().name();
    String path = name.startsWith("/") ? name : "/" + name;
    URI location =
        new org.apache.hadoop.fs.Path(namespace + (namespace.contains(":") ? "" : ":") + path)
            .toUri();
    return dataset.mergedWith(
        context.metastore().describe(Dataset.named(dataset.name()), table, location).build());
  }

  /** Returns {@code db_table}, which ends the name of a job that creates it. */
  public static String jobSuffix(TableIdentifier table) {
    String database = Scala.orNull(table.database());
    return database == null ? table.table() : database + "_" + table.table();
  }
}
