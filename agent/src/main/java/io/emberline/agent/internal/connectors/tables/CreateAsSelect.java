package io.emberline.agent.internal.connectors.tables;

import io.emberline.agent.internal.connectors.CatalogTables;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Outcome;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.util.List;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE AS SELECT and {@code saveAsTable} in the session catalog, around their insert. */
public final class CreateAsSelect implements Connector {
  private static final Member TABLE = Member.method("table");
  private static final Member HIVE_TABLE = Member.method("tableDesc");
  private static final Member MODE = Member.method("mode");
  private static final Member QUERY = Member.method("query");
  private static final Member COLUMN_NAMES = Member.method("outputColumnNames");

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    String kind = Scala.className(command);
    boolean isHive = kind.equals("CreateHiveTableAsSelectCommand");
    if (!isHive && !kind.equals("CreateDataSourceTableAsSelectCommand")) {
      return null;
    }
    CatalogTable table = (isHive ? HIVE_TABLE : TABLE).get(command, CatalogTable.class);
    context.hidingSecrets(Scala.options(table.storage().properties()));
    LogicalPlan query = QUERY.get(command, LogicalPlan.class);
    Lifecycle change =
        MODE.get(command) == SaveMode.Overwrite ? Lifecycle.OVERWRITE : Lifecycle.CREATE;
    return Sink.to(List.of())
        .isNamedLater(true)
        .aroundNested(
            insert ->
                complete(insert, table, change, MODE.get(command) == SaveMode.Append, context))
        .meter(outcome -> withoutInsert(outcome, table, query, context))
        .storing(query)
        .columnNames(COLUMN_NAMES.list(command, String.class))
        .jobSuffix(CatalogTables.jobSuffix(table.identifier()))
        .build();
  }

  /** The insert overwrites the folder of a new table, and appends to one that was there. */
  private static Dataset complete(
      Dataset insert, CatalogTable table, Lifecycle change, boolean mayExist, Context context) {
    Dataset linked =
        insert.symlinks().isEmpty()
            ? CatalogTables.linked(insert, table.identifier(), context)
            : insert;
    return linked.toBuilder()
        .lifecycle(mayExist && insert.lifecycle() == null ? null : change)
        .build();
  }

  private static List<Dataset> withoutInsert(
      Outcome outcome, CatalogTable table, LogicalPlan query, Context context) {
    if (!outcome.nestedOutputs().isEmpty()) {
      return List.of();
    }
    if (outcome.hasFailed()) {
      return List.of(CatalogTables.dataset(table, query.schema(), context));
    }
    if (outcome.rowsWrittenByTasks().orElse(0) > 0) {
      context.unknown("sink of format " + Scala.orNull(table.provider()) + " behind", table);
    }
    return List.of();
  }
}
