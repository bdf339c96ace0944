package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.catalog.KnownTable;
import io.emberline.agent.internal.lineage.catalog.SessionCatalogView;
import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Lookup;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.WriteResult;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.SchemaField;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.catalog.CreateDatabaseEvent;
import org.apache.spark.sql.catalyst.catalog.CreateTableEvent;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogEvent;
import org.apache.spark.sql.catalyst.plans.logical.CreateNamespace;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTable;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** CREATE and REPLACE TABLE without a query in a V2 catalog, and CREATE DATABASE. */
public final class V2Creations implements Connector {
  private static final Accessor SPEC = Accessor.method("CreateTable|ReplaceTable.tableSpec");
  private static final Accessor SCHEMA = Accessor.method("CreateTable|ReplaceTable.tableSchema");
  private static final Accessor LOCATION = Accessor.method("TableSpec.location");
  private static final Accessor IF_NOT_EXISTS =
      Accessor.method("CreateTable.ignoreIfExists").ifPresent();

  private final TableMemory memory;

  public V2Creations(TableMemory memory) {
    this.memory = memory;
  }

  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    if (command instanceof CreateNamespace) {
      String given = Scala.options(((CreateNamespace) command).properties()).get("location");
      return WriteTarget.namedLater()
          .meter(result -> rememberDatabase(given, result, context))
          .build();
    }
    String kind = Scala.className(command);
    boolean creates = kind.equals("CreateTable");
    List<LogicalPlan> children =
        creates || kind.equals("ReplaceTable") ? Plans.children(command) : List.of();
    if (children.isEmpty() || !(children.get(0) instanceof ResolvedIdentifier)) {
      return null;
    }
    CatalogName name = new CatalogName((ResolvedIdentifier) children.get(0));
    return WriteTarget.namedLater()
        .meter(
            result ->
                name.isInSession()
                    ? inSession(command, name, result, context)
                    : inCatalog(command, name, result, context))
        .jobSuffix(PlanEndpoint.qualifiedName(name.identifier))
        .build()
        .withLifecycle(creates ? Lifecycle.CREATE : Lifecycle.OVERWRITE);
  }

  /** The managed tables that follow will lie in the new database's folder. */
  private List<Dataset> rememberDatabase(
      @Nullable String given, WriteResult result, ConnectorContext context) {
    for (ExternalCatalogEvent event : result.catalogEvents()) {
      if (event instanceof CreateDatabaseEvent
          && (given == null || new Path(given).isUriPathAbsolute())) {
        String database = ((CreateDatabaseEvent) event).database();
        memory.databaseLies(
            database,
            given != null
                ? context.qualify(given)
                : ((SessionCatalogView) context.tables()).usualLocation(database));
      }
    }
    return List.of();
  }

  private List<Dataset> inSession(
      LogicalPlan command, CatalogName name, WriteResult result, ConnectorContext context) {
    SessionTableChanges changes = new SessionTableChanges(memory, result, context);
    KnownTable known = memory.find(name.key());
    if (mayDoNothing(command, result) && !changes.announced(CreateTableEvent.class)) {
      return name.announcesChanges() || known != null ? List.of() : cannotTell(name, context);
    }
    List<SchemaField> schema = context.schema(SCHEMA.get(command, StructType.class));
    URI given =
        LOCATION
            .optional(SPEC.get(command), String.class)
            .map(path -> new Path(path).toUri())
            .orElse(null);
    return given == null
            && known != null
            && command instanceof ReplaceTable // it stays where it was
        ? changes.changed(
            name.inSession(),
            table -> table.with(table.dataset().toBuilder().schema(schema).build()))
        : changes.created(name.inSession(), given, schema, 0);
  }

  /** Only the catalog knows where it has put the table, so it is asked afterwards. */
  private List<Dataset> inCatalog(
      LogicalPlan command, CatalogName name, WriteResult result, ConnectorContext context) {
    boolean mayDoNothing = mayDoNothing(command, result);
    if (mayDoNothing && memory.find(name.key()) != null) {
      return List.of();
    }
    if (!result.hasFailed()) {
      StructType schema = SCHEMA.get(command, StructType.class);
      result.refineLater(
          Lookup.of(
              "load the new table " + name,
              name.catalog.name(),
              () -> ((TableCatalog) name.catalog).loadTable(name.identifier),
              table -> {
                WriteTarget made =
                    context.write(
                        name.endpoint(PlanEndpoint.Kind.TABLE, table).schema(schema).build());
                Long created = made.createdMillis();
                if (mayDoNothing && created == null) {
                  return cannotTell(name, context);
                }
                return mayDoNothing && created != null && created < result.startMillis()
                    ? List.of()
                    : made.datasets();
              }));
    }
    return mayDoNothing ? List.of() : name.datasets(context);
  }

  private static boolean mayDoNothing(LogicalPlan command, WriteResult result) {
    return !result.hasFailed() && Boolean.TRUE.equals(IF_NOT_EXISTS.find(command));
  }

  private static List<Dataset> cannotTell(CatalogName name, ConnectorContext context) {
    context.unnamed(Loss.MAY_HAVE_CREATED.of(name));
    return List.of();
  }
}
