package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.logged.LoggedPlace;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.WriteResult;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE AS SELECT and {@code saveAsTable} in the session catalog, around their insert. */
public final class CreateAsSelect implements Connector {
  private static final String COMMANDS =
      "CreateDataSourceTableAsSelectCommand|CreateHiveTableAsSelectCommand";
  private static final Pattern LOGGED_HIVE_TABLE =
      Pattern.compile("Database: ?(\\w+, TableName: \\w+)");
  private static final Accessor TABLE =
      Accessor.method("CreateDataSourceTableAsSelectCommand.table");
  private static final Accessor HIVE_TABLE =
      Accessor.method("CreateHiveTableAsSelectCommand.tableDesc");
  private static final Accessor MODE = Accessor.method(COMMANDS + ".mode");
  private static final Accessor QUERY = Accessor.method(COMMANDS + ".query");
  private static final Accessor COLUMN_NAMES = Accessor.method(COMMANDS + ".outputColumnNames");

  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    String kind = Scala.className(command);
    boolean isHive = kind.equals("CreateHiveTableAsSelectCommand");
    if (!isHive && !kind.equals("CreateDataSourceTableAsSelectCommand")) {
      return null;
    }
    CatalogTable table = (isHive ? HIVE_TABLE : TABLE).get(command, CatalogTable.class);
    context.registerSecrets(Scala.options(table.storage().properties()));
    LogicalPlan query = QUERY.get(command, LogicalPlan.class);
    SaveMode mode = MODE.get(command, SaveMode.class);
    AtomicBoolean hasSucceeded = new AtomicBoolean();
    return WriteTarget.namedLater()
        .meter(
            result -> {
              hasSucceeded.set(!result.hasFailed());
              return result.hasNestedOutputs()
                  ? List.of()
                  : withoutInsert(result, table, query, context);
            })
        .storing(query)
        .columnNames(COLUMN_NAMES.list(command, String.class))
        .jobSuffix(context.jobSuffix(table.identifier()))
        .build()
        .completedBy(insert -> complete(insert, table, mode, hasSucceeded.get(), context));
  }

  /**
   * Since Spark 3.4 an insert inside it has the path and the figures. Before, none has the path.
   */
  @Override
  public @Nullable LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    if (!endpoint.command().matches("(?:Optimized)?(?:" + COMMANDS + ")")) {
      return null;
    }
    LoggedPlace create = (LoggedPlace) endpoint;
    String hive = create.find(LOGGED_HIVE_TABLE);
    TableIdentifier table =
        LoggedPlace.parseTable(
            hive != null ? hive.replace(", TableName: ", ".") : create.arguments.part(0));
    SaveMode mode = create.saveMode();
    if (table != null && mode != SaveMode.Append && mode != SaveMode.Ignore) {
      create.context.tables().forget(table);
    }
    return LoggedUse.namedLater()
        .meter(result -> result.filesWritten().files().isPresent() ? result.filesWritten() : null)
        .table(table)
        .jobSuffix(table == null ? null : naming.jobSuffix(table))
        .completion(insert -> withLifecycle(insert, mode))
        .needsJob(true)
        .build();
  }

  private static Dataset complete(
      Dataset insert,
      CatalogTable table,
      SaveMode mode,
      boolean hasSucceeded,
      ConnectorContext context) {
    Dataset linked = insert;
    if (insert.symlinks().isEmpty()) {
      URI location = TableLocations.of(insert);
      linked = insert.mergedWith(context.tables().at(location, table.identifier()).build());
      if (hasSucceeded) {
        context
            .tables()
            .created(
                table.identifier(), location, linked, table.tableType().name().equals("MANAGED"));
      }
    }
    return withLifecycle(linked, mode);
  }

  /** The insert overwrites the folder of a new table, and appends to one that was there. */
  private static Dataset withLifecycle(Dataset insert, @Nullable SaveMode mode) {
    Lifecycle change = mode == SaveMode.Overwrite ? Lifecycle.OVERWRITE : Lifecycle.CREATE;
    return insert.toBuilder()
        .lifecycle(mode == SaveMode.Append && insert.lifecycle() == null ? null : change)
        .build();
  }

  private static List<Dataset> withoutInsert(
      WriteResult result, CatalogTable table, LogicalPlan query, ConnectorContext context) {
    if (result.hasFailed()) {
      URI location =
          table.storage().locationUri().isDefined()
              ? context.tables().location(table)
              : context.tables().knownLocation(table.identifier());
      Dataset.Builder dataset =
          location == null
              ? context.tables().byName(table.identifier())
              : context.tables().at(location, table.identifier());
      return List.of(dataset.schema(context.schema(query.schema())).build());
    }
    if (result.hasWritten()) {
      context.unnamed(Loss.UNKNOWN_SINK.of("of format " + Scala.orNull(table.provider())));
    }
    return List.of();
  }
}
