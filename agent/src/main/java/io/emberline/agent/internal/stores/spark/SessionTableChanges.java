package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.catalog.KnownTable;
import io.emberline.agent.internal.lineage.catalog.SessionCatalogView;
import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Lookup;
import io.emberline.agent.spi.WriteResult;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.SchemaField;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogEvent;
import org.jspecify.annotations.Nullable;

/**
 * Describes a change to a table of the session catalog, whose plan holds only its name. What is
 * known of it comes from memory; Spark's own catalog events say whether anything happened.
 */
final class SessionTableChanges {
  private final TableMemory memory;
  private final WriteResult result;
  private final ConnectorContext context;
  private final SessionCatalogView tables;

  SessionTableChanges(TableMemory memory, WriteResult result, ConnectorContext context) {
    this.memory = memory;
    this.result = result;
    this.context = context;
    tables = (SessionCatalogView) context.tables();
  }

  boolean announced(Class<? extends ExternalCatalogEvent> change) {
    return result.catalogEvents().stream().anyMatch(change::isInstance);
  }

  /**
   * @param given the statement's LOCATION; a table without one is managed
   */
  List<Dataset> created(
      TableIdentifier name, @Nullable URI given, List<SchemaField> schema, int partitionColumns) {
    URI known = tables.managedLocation(name);
    URI location = known != null ? known : tables.usualLocation(name);
    boolean isAbsolute = given != null && new Path(given).isUriPathAbsolute();
    if (given != null) { // a relative one lies in its database's folder
      location =
          isAbsolute
              ? context.qualify(new Path(given).toString())
              : new Path(new Path(location).getParent(), new Path(given)).toUri();
    }
    Dataset dataset = tables.at(location, name).schema(schema).build();
    KnownTable table =
        KnownTable.of(
            dataset, location, given == null, partitionColumns, isAbsolute || known != null);
    if (!result.hasFailed()) {
      tables.remember(name, table);
    }
    return describe(name, table);
  }

  /** Returns the table as it stands, with a change to what is remembered of it. */
  List<Dataset> changed(TableIdentifier name, UnaryOperator<KnownTable> change) {
    KnownTable known = memory.find(TableMemory.key(name));
    if (known != null && !result.hasFailed()) {
      known = change.apply(known);
      memory.remember(TableMemory.key(name), known);
    }
    return describe(name, known);
  }

  List<Dataset> moved(TableIdentifier name, URI location) {
    KnownTable known = memory.find(TableMemory.key(name));
    if (!result.hasFailed()) {
      known = at(location, name, known, known != null && known.isManaged());
      memory.remember(TableMemory.key(name), known);
    }
    return describe(name, known);
  }

  List<Dataset> dropped(TableIdentifier name) {
    KnownTable known = memory.find(TableMemory.key(name));
    if (!result.hasFailed()) {
      memory.forget(TableMemory.key(name));
    }
    return describe(name, known != null && known.isCertain() ? known : null);
  }

  /** The catalog moves a managed table's folder along with its name. */
  List<Dataset> renamed(TableIdentifier name, String newTable) {
    KnownTable old = memory.find(TableMemory.key(name));
    if (result.hasFailed()) {
      return describe(name, old);
    }
    TableIdentifier newName = TableIdentifier.apply(newTable, name.database());
    URI location = old == null || !old.isCertain() ? null : old.location();
    memory.forget(TableMemory.key(name));
    if (old == null || location == null) {
      DatasetName before = tables.byName(name).build().name();
      return List.of(unlocated(newName).previousName(before).build());
    }
    if (old.isManaged()) {
      location =
          new Path(new Path(location).getParent(), newTable.toLowerCase(Locale.ROOT)).toUri();
    }
    KnownTable table = at(location, newName, old, old.isManaged());
    memory.remember(TableMemory.key(newName), table);
    return List.of(table.dataset().toBuilder().previousName(old.dataset().name()).build());
  }

  private KnownTable at(
      URI location, TableIdentifier name, @Nullable KnownTable before, boolean isManaged) {
    Dataset.Builder dataset = tables.at(location, name);
    if (before != null) {
      dataset.schema(before.dataset().schema()).facets(before.dataset().facets());
    }
    return KnownTable.of(
        dataset.build(), location, isManaged, before == null ? 0 : before.partitionColumns(), true);
  }

  private List<Dataset> describe(TableIdentifier name, @Nullable KnownTable table) {
    if (table == null) {
      return List.of(unlocated(name).build());
    }
    URI location = table.location();
    if (table.isCertain() || location == null) {
      return List.of(
          table.isCertain() && location != null ? located(table, location) : table.dataset());
    }
    List<SchemaField> schema = table.dataset().schema();
    if (result.hasFailed()) {
      return List.of(tables.byName(name).schema(schema).build());
    }
    // The catalog makes a new table's folder, so its being there shows where the database lies.
    SparkSession session = context.session();
    result.refineLater(
        Lookup.of(
            "find the folder of the table " + name.unquotedString(),
            location,
            () ->
                new Path(location)
                    .getFileSystem(session.sessionState().newHadoopConf())
                    .exists(new Path(location)),
            exists ->
                exists
                    ? confirmed(name, table, location)
                    : List.of(unlocated(name).schema(schema).build())));
    return List.of(tables.byName(name).schema(schema).build());
  }

  private List<Dataset> confirmed(TableIdentifier name, KnownTable table, URI location) {
    KnownTable now = memory.find(TableMemory.key(name));
    if (now != null && location.equals(now.location())) {
      tables.remember(
          name,
          KnownTable.of(now.dataset(), location, now.isManaged(), now.partitionColumns(), true));
    }
    return List.of(located(table, location));
  }

  /** Memory keeps no paths beside a name, and a name may have been folded. */
  private Dataset located(KnownTable table, URI location) {
    return table.dataset().toBuilder()
        .locations(context.datasetAt(location).build().locations())
        .build();
  }

  private Dataset.Builder unlocated(TableIdentifier name) {
    context.problem(Loss.NO_LOCATION.of(name.unquotedString()));
    return tables.byName(name);
  }
}
