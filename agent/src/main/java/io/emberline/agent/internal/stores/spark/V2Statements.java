package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.catalog.KnownTable;
import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Endpoints;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.WriteResult;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.internal.Loss;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.catalog.DropTableEvent;
import org.apache.spark.sql.catalyst.plans.logical.DropTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Create, alter, rename, truncate and drop in a V2 catalog. */
public final class V2Statements implements Connector {
  private static final Set<String> ALTERS =
      Set.of(
          "AddColumns",
          "AlterColumn",
          "AlterColumns",
          "DropColumns",
          "RenameColumn",
          "ReplaceColumns",
          "SetTableLocation",
          "SetTableProperties",
          "UnsetTableProperties",
          "CommentOnTable",
          "AlterTableClusterBy",
          "AddPartitions",
          "DropPartitions",
          "RenamePartitions",
          "TruncatePartition");
  private static final Accessor NEW_NAME = Accessor.method("RenameTable.newName");
  private static final Accessor CHANGES = Accessor.method("AlterTableCommand.changes").ifPresent();

  private final TableMemory memory;
  private final SessionStatements session;

  public V2Statements(TableMemory memory, SessionStatements session) {
    this.memory = memory;
    this.session = session;
  }

  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    String kind = Scala.className(command);
    boolean isResolved =
        ALTERS.contains(kind) || kind.equals("TruncateTable") || kind.equals("RenameTable");
    if (!isResolved && !kind.equals("DropTable")) {
      return null;
    }
    LogicalPlan target = Plans.children(command).get(0);
    if (!isResolved) {
      return target instanceof ResolvedIdentifier
          ? drop((DropTable) command, new CatalogName((ResolvedIdentifier) target), context)
          : null;
    }
    PlanEndpoint table = Endpoints.in(target);
    if (table == null) {
      return null;
    }
    switch (kind) {
      case "TruncateTable":
        return context.write(table).toBuilder()
            .jobSuffix(null)
            .build()
            .withLifecycle(Lifecycle.TRUNCATE);
      case "RenameTable":
        return WriteTarget.namedLater()
            .meter(result -> rename(command, table, result, context))
            .build()
            .withLifecycle(Lifecycle.RENAME);
      default:
        return WriteTarget.namedLater()
            .meter(
                result ->
                    measure(
                        result.hasFailed() ? table : altered(table, command, context),
                        result,
                        context))
            .jobSuffix(table.qualifiedName())
            .build()
            .withLifecycle(Lifecycle.ALTER);
    }
  }

  private static List<Dataset> measure(
      PlanEndpoint table, WriteResult result, ConnectorContext context) {
    return context.write(table).meter().measure(result);
  }

  /** Works the new columns out as Spark's own catalog would, so that no catalog is asked. */
  private static PlanEndpoint altered(
      PlanEndpoint table, LogicalPlan command, ConnectorContext context) {
    Object changes = CHANGES.find(command);
    if (changes == null) {
      return table;
    }
    try {
      Object schema =
          Accessor.call(
              CatalogV2Util.class,
              "applySchemaChanges",
              table.schema(),
              changes,
              Option.empty(),
              "ALTER TABLE");
      return table.toBuilder().schema((StructType) Objects.requireNonNull(schema)).build();
    } catch (RuntimeException e) {
      context.problem(Loss.CANNOT.of("work out the table's new columns", e));
      return table.toBuilder().schema(new StructType()).build();
    }
  }

  private List<Dataset> rename(
      LogicalPlan command, PlanEndpoint table, WriteResult result, ConnectorContext context) {
    CatalogName old =
        new CatalogName(
            Objects.requireNonNull(table.catalog()), Objects.requireNonNull(table.identifier()));
    List<Dataset> before = context.write(table).datasets();
    if (result.hasFailed() || before.size() != 1) {
      return before;
    }
    Identifier newName = old.renamedTo(NEW_NAME.list(command, String.class));
    KnownTable known = memory.find(old.key());
    if (old.isInSession() && known != null && known.location() != null) {
      return new SessionTableChanges(memory, result, context)
          .renamed(old.inSession(), newName.name());
    }
    memory.forget(old.key());
    List<Dataset> after =
        new ArrayList<>(context.write(table.toBuilder().identifier(newName).build()).datasets());
    after.replaceAll(renamed -> renamed.toBuilder().previousName(before.get(0).name()).build());
    return after;
  }

  private WriteTarget drop(DropTable drop, CatalogName name, ConnectorContext context) {
    WriteTarget.Meter meter =
        result -> {
          if (name.isInSession()) {
            session.recall(name.inSession(), result, context);
          }
          KnownTable known = memory.find(name.key());
          SessionTableChanges changes = new SessionTableChanges(memory, result, context);
          boolean isAnnounced = changes.announced(DropTableEvent.class);
          if (!isAnnounced && (name.announcesChanges() || (result.hasFailed() && known == null))) {
            return List.of();
          }
          if (!isAnnounced && drop.ifExists() && known == null) {
            context.unnamed(Loss.MAY_HAVE_DROPPED.of(name));
            return List.of();
          }
          if (name.isInSession()) {
            return changes.dropped(name.inSession());
          }
          if (!result.hasFailed()) {
            memory.forget(name.key());
          }
          return known != null ? List.of(known.dataset()) : unlocated(name, context);
        };
    return WriteTarget.namedLater().meter(meter).build().withLifecycle(Lifecycle.DROP);
  }

  private static List<Dataset> unlocated(CatalogName name, ConnectorContext context) {
    List<Dataset> datasets = name.datasets(context);
    if (datasets.stream().anyMatch(dataset -> dataset.symlinks().contains(dataset.name()))) {
      context.problem(Loss.NO_LOCATION.of(name));
    }
    return datasets;
  }
}
