package io.emberline.agent.internal.lineage.catalog;

import io.emberline.agent.internal.lineage.naming.DatasetNames;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.SessionTables;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Describes the tables of Spark's session catalog from settings and memory. */
public class SessionCatalogView implements SessionTables {
  private final Metastore metastore;
  final TableMemory memory;
  final Naming context;

  public SessionCatalogView(
      Supplier<URI> warehouse, DatasetNames names, TableMemory memory, Naming context) {
    metastore = new Metastore(context::setting, warehouse, names);
    this.memory = memory;
    this.context = context;
  }

  @Override
  public Dataset existing(CatalogTable table, StructType schema) {
    URI location = location(table);
    Dataset dataset = at(location, table.identifier()).schema(context.schema(schema)).build();
    boolean isManaged = table.tableType().name().equals("MANAGED");
    int partitionColumns = table.partitionSchema().fields().length;
    remember(
        table.identifier(), KnownTable.of(dataset, location, isManaged, partitionColumns, true));
    return dataset;
  }

  @Override
  public URI location(CatalogTable table) {
    URI given = Scala.orNull(table.storage().locationUri());
    if (given == null) {
      return Objects.requireNonNullElse(
          knownLocation(table.identifier()), usualLocation(table.identifier()));
    }
    return given.getScheme() != null
        ? given
        : Objects.requireNonNullElse(context.qualify(given.getPath()), given);
  }

  @Override
  public Dataset.Builder at(URI location, TableIdentifier table) {
    DatasetName link = metastore.symlink(TableMemory.databaseOf(table), table.table(), location);
    if (link == null && metastore.isGlue()) {
      context.problem(Loss.NO_GLUE_ARN.of());
    } else if (link == null && memory.isFirstWarningOf("outside the warehouse")) {
      LoggerFactory.getLogger(SessionCatalogView.class)
          .warn(
              "The table {} has no symlink, nor will others like it: it lies outside the warehouse,"
                  + " and no remote metastore gives its catalog a name",
              table.unquotedString());
    }
    return inCatalog(context.datasetAt(location), link);
  }

  @Override
  public void created(TableIdentifier table, URI location, Dataset dataset, boolean isManaged) {
    remember(table, KnownTable.of(dataset, location, isManaged, 0, true));
  }

  public void remember(TableIdentifier name, KnownTable table) {
    memory.remember(TableMemory.key(name), table);
    URI location = table.location();
    if (location != null
        && table.isManaged()
        && table.isCertain()
        && new Path(location).getName().equalsIgnoreCase(name.table())) {
      memory.databaseLies(TableMemory.databaseOf(name), new Path(location).getParent().toUri());
    }
  }

  @Override
  public @Nullable URI knownLocation(TableIdentifier table) {
    KnownTable known = memory.find(TableMemory.key(table));
    if (known != null && known.location() != null && known.isCertain()) {
      return known.location();
    }
    return managedLocation(table);
  }

  /** Returns where a new managed table lies, if its database's location is known. */
  public @Nullable URI managedLocation(TableIdentifier table) {
    String database = TableMemory.databaseOf(table);
    URI folder = memory.locationOf(database);
    if (folder != null) {
      return new Path(new Path(folder), table.table().toLowerCase(Locale.ROOT)).toUri();
    }
    // A remote metastore has a warehouse of its own.
    return database.equalsIgnoreCase("default") && !metastore.isRemote()
        ? usualLocation(table)
        : null;
  }

  @Override
  public URI usualLocation(TableIdentifier table) {
    Path folder = new Path(usualLocation(TableMemory.databaseOf(table)));
    return new Path(folder, table.table().toLowerCase(Locale.ROOT)).toUri();
  }

  public URI usualLocation(String database) {
    URI warehouse = metastore.warehouse();
    return database.equalsIgnoreCase("default")
        ? warehouse
        : new Path(new Path(warehouse), database.toLowerCase(Locale.ROOT) + ".db").toUri();
  }

  @Override
  public Dataset.Builder byName(TableIdentifier table) {
    String database = TableMemory.databaseOf(table).toLowerCase(Locale.ROOT);
    String name = table.table().toLowerCase(Locale.ROOT);
    DatasetName link = metastore.symlink(database, name, metastore.warehouse());
    return inCatalog(
        Dataset.named(
            link != null ? link : context.symlink(metastore.warehouse(), database + "." + name)),
        link);
  }

  @Override
  public @Nullable URI metastore() {
    return metastore.isGlue() ? null : metastore.hiveUri();
  }

  @Override
  public @Nullable String glueArn(@Nullable String catalogId) {
    return metastore.glueArn(catalogId);
  }

  private Dataset.Builder inCatalog(Dataset.Builder dataset, @Nullable DatasetName link) {
    dataset.symlinks(link == null ? List.of() : List.of(link));
    if (!metastore.isHive()) {
      return dataset;
    }
    String uri = Objects.toString(metastore.hiveUri(), null);
    return dataset.facets(
        List.of(
            context.catalogFacet(
                "hive", "hive", "default", uri, metastore.warehouse().toString())));
  }
}
