package io.emberline.agent.internal.connectors.v2;

import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Lifecycle;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.jspecify.annotations.Nullable;

/** The commands that put rows into a V2 table or take them out, whatever its connector. */
public final class V2Writes implements Connector {
  private static final Member TABLE = Member.method("table");
  private static final Member ORIGINAL_TABLE = Member.method("originalTable");
  private static final Member QUERY = Member.method("query");
  private static final Member OPTIONS = Member.method("writeOptions");
  private static final Member NAME = Member.method("name");

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    String kind = Scala.className(command);
    if (command instanceof V2WriteCommand) {
      return write(command, kind, context);
    }
    switch (kind) {
      case "CreateTableAsSelect":
        return createAsSelect(command, Lifecycle.CREATE, context);
      case "ReplaceTableAsSelect":
        return createAsSelect(command, Lifecycle.OVERWRITE, context);
      case "DeleteFromTable":
      case "DeleteFromTableWithFilters":
        V2Table table = V2Table.below(TABLE.get(command, LogicalPlan.class));
        return table == null
            ? null
            : context.writeTable(table).toBuilder().jobSuffix(table.table().name()).build();
      default:
        return null;
    }
  }

  private static @Nullable Sink write(LogicalPlan command, String kind, Context context) {
    boolean isRowLevel = ORIGINAL_TABLE.existsOn(command);
    V2Table target =
        V2Table.below((isRowLevel ? ORIGINAL_TABLE : TABLE).get(command, LogicalPlan.class));
    if (target == null) {
      return null;
    }
    LogicalPlan query = QUERY.get(command, LogicalPlan.class);
    String[] stored = target.schema().fieldNames();
    Sink sink = context.writeTable(target.writing(query, Scala.options(OPTIONS.find(command))));
    return sink.toBuilder()
        .storing(query)
        .isRowLevel(isRowLevel)
        .columnNames(stored.length == Plans.output(query).size() ? List.of(stored) : null)
        .jobSuffix(jobSuffix(target, kind))
        .build()
        .withLifecycle(kind.contains("Overwrite") ? Lifecycle.OVERWRITE : null);
  }

  private static String jobSuffix(V2Table table, String kind) {
    String name = table.table().name();
    CatalogPlugin catalog = table.catalog();
    return kind.equals("AppendData") && catalog != null && !name.startsWith(catalog.name() + ".")
        ? catalog.name() + "." + name
        : name;
  }

  /** The nested append has the table, which does not exist when the command starts. */
  private static Sink createAsSelect(LogicalPlan command, Lifecycle change, Context context) {
    context.hidingSecrets(Scala.options(OPTIONS.find(command)));
    Object name = NAME.get(command);
    return Sink.to(List.of())
        .isNamedLater(true)
        .aroundNested(append -> append.toBuilder().lifecycle(change).build())
        .storing(QUERY.get(command, LogicalPlan.class))
        .jobSuffix(
            name instanceof ResolvedIdentifier
                ? V2Table.qualifiedName(((ResolvedIdentifier) name).identifier())
                : null)
        .build();
  }
}
