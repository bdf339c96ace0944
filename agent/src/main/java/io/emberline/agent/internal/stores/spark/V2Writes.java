package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Endpoints;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.RowAssignments;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Lifecycle;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Table;
import org.jspecify.annotations.Nullable;

/** The commands that put rows into a V2 table or take them out, whatever its connector. */
public final class V2Writes implements Connector {
  private static final Accessor TABLE = Accessor.method("ReplaceData|WriteDelta.table");
  private static final Accessor CONDITION = Accessor.method("ReplaceData|WriteDelta.condition");
  private static final Accessor QUERY =
      Accessor.method("V2WriteCommand|CreateTableAsSelect|ReplaceTableAsSelect.query");
  private static final Accessor OPTIONS =
      Accessor.method("AppendData|CreateTableAsSelect.writeOptions").ifPresent();
  private static final Accessor NAME =
      Accessor.method("CreateTableAsSelect|ReplaceTableAsSelect.name");

  private final TableMemory memory;

  public V2Writes(TableMemory memory) {
    this.memory = memory;
  }

  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    String kind = Scala.className(command);
    if (kind.equals("CreateTableAsSelect") || kind.equals("ReplaceTableAsSelect")) {
      return createAsSelect(command, kind.startsWith("Create"), context);
    }
    boolean writes = command instanceof V2WriteCommand;
    PlanEndpoint table =
        writes || kind.startsWith("DeleteFromTable") ? Endpoints.changedBy(command) : null;
    if (table == null) {
      return null;
    }
    return writes
        ? write(command, table, context)
        : context.write(table).toBuilder().jobSuffix(((Table) table.connector()).name()).build();
  }

  private static WriteTarget write(
      LogicalPlan command, PlanEndpoint table, ConnectorContext context) {
    String kind = Scala.className(command);
    LogicalPlan query = QUERY.get(command, LogicalPlan.class);
    Map<String, String> options = Scala.options(table.options());
    options.putAll(Scala.options(OPTIONS.find(command)));
    String[] stored = table.schema().fieldNames();
    RowAssignments rewrite =
        command instanceof RowLevelWrite
            ? RowAssignments.of(
                TABLE.get(command, LogicalPlan.class),
                List.of(CONDITION.get(command, Expression.class)),
                List.of())
            : null;
    return context.write(table.toBuilder().query(query).withOptions(options).build()).toBuilder()
        .storing(query)
        .assignments(rewrite)
        .columnNames(stored.length == Plans.output(query).size() ? List.of(stored) : null)
        .jobSuffix(jobSuffix(table, kind))
        .build()
        .withLifecycle(kind.contains("Overwrite") ? Lifecycle.OVERWRITE : null);
  }

  private static String jobSuffix(PlanEndpoint table, String kind) {
    String name = ((Table) table.connector()).name();
    CatalogPlugin catalog = table.catalog();
    return kind.equals("AppendData") && catalog != null && !name.startsWith(catalog.name() + ".")
        ? catalog.name() + "." + name
        : name;
  }

  /** The nested append has the table, which does not exist when the command starts. */
  private WriteTarget createAsSelect(LogicalPlan command, boolean isNew, ConnectorContext context) {
    context.registerSecrets(Scala.options(OPTIONS.find(command)));
    CatalogName name =
        NAME.optional(command, ResolvedIdentifier.class).map(CatalogName::new).orElse(null);
    return WriteTarget.namedLater()
        .meter(
            result -> {
              if (name != null && isNew && result.hasFailed() && result.hasNestedOutputs()) {
                memory.forget(name.key()); // the append has shown a table that never came to be
              }
              return List.of();
            })
        .storing(QUERY.get(command, LogicalPlan.class))
        .jobSuffix(name == null ? null : PlanEndpoint.qualifiedName(name.identifier))
        .build()
        .completedBy(
            append ->
                append.toBuilder()
                    .lifecycle(isNew ? Lifecycle.CREATE : Lifecycle.OVERWRITE)
                    .build());
  }
}
