package io.emberline.agent.internal.connectors.delta;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Lookups;
import io.emberline.agent.internal.connectors.Moment;
import io.emberline.agent.internal.connectors.Save;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.naming.DatasetNames;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The commands that change a Delta table and are not a plain write to a V2 table. */
final class DeltaCommands {
  private static final Set<String> ROW_LEVEL =
      Set.of("MergeIntoCommand", "UpdateCommand", "DeleteCommand");
  private static final Member TARGET = Member.method("target");
  private static final Member SOURCE = Member.method("source");
  private static final Member SOURCE_TABLE = Member.method("sourceTable");
  private static final Member CHILD = Member.method("child");
  private static final Member TABLE = Member.method("table");
  private static final Member TABLE_NAME = Member.method("tableIdentifier");
  private static final Member QUERY = Member.method("query");
  private static final Member SCHEMA = Member.method("schema");
  private static final Member DATA_PATH = Member.method("dataPath");
  private static final Member CATALOG_TABLE = Member.method("catalogTable");
  private static final Member EXISTING = Member.method("existingTableOpt");

  private DeltaCommands() {}

  static boolean isRowLevel(LogicalPlan command) {
    return ROW_LEVEL.contains(Scala.className(command));
  }

  static boolean addsExistingFiles(LogicalPlan command) {
    return Set.of("RestoreTableCommand", "CreateDeltaTableCommand", "ConvertToDeltaCommand")
        .contains(Scala.className(command));
  }

  static Sink.Builder writing(
      DeltaTable table, StructType schema, Map<String, String> options, Context context) {
    Dataset dataset = table.dataset(schema, context);
    DeltaWrites writes = new DeltaWrites(table, options, context);
    return Sink.to(List.of(dataset)).meter(outcome -> List.of(writes.measure(dataset, outcome)));
  }

  static @Nullable Sink saved(SaveIntoDataSourceCommand command, Context context) {
    Save save = Save.of(command, context);
    String path = save.options().get("path");
    if (path == null) {
      return null;
    }
    DeltaTable table = new DeltaTable(context.qualify(path), null);
    return writing(table, save.query().schema(), save.options(), context)
        .storing(save.query())
        .jobSuffix(context.names().jobSuffix(table.location))
        .build()
        .withLifecycle(save.lifecycle());
  }

  /** Takes one of Delta's own commands. */
  static @Nullable Sink sink(LogicalPlan command, Context context) {
    if (isRowLevel(command)) {
      return rowLevel(command, context);
    }
    switch (Scala.className(command)) {
      case "OptimizeTableCommand":
        return rewriting(CHILD.get(command, LogicalPlan.class), context);
      case "DeltaReorgTableCommand":
        return rewriting(TARGET.get(command, LogicalPlan.class), context);
      case "RestoreTableCommand":
        Object restored = SOURCE_TABLE.get(command);
        return writing(
                DeltaTable.held(restored, null, context), new StructType(), Map.of(), context)
            .build();
      case "ConvertToDeltaCommand":
        return converted(TABLE_NAME.get(command, TableIdentifier.class), context);
      case "CreateDeltaTableCommand":
        return created(command, context);
      default:
        return null;
    }
  }

  private static @Nullable Sink rowLevel(LogicalPlan command, Context context) {
    LogicalPlan target = TARGET.get(command, LogicalPlan.class);
    LogicalPlan leaf = Plans.bottom(target);
    DeltaTable table = DeltaTable.in(leaf, context);
    if (table == null) {
      return null;
    }
    List<LogicalPlan> reads = new ArrayList<>(List.of(target));
    SOURCE.optional(command, LogicalPlan.class).ifPresent(reads::add);
    reads.addAll(Plans.subqueries(command, LogicalPlan.class));
    return writing(table, leaf.schema(), Map.of(), context)
        .reads(reads)
        .isRowLevel(true)
        .jobSuffix(jobSuffix(target, command))
        .build();
  }

  /** As openlineage-spark has it: the table's name, where the plan still holds it as an alias. */
  private static @Nullable String jobSuffix(LogicalPlan target, LogicalPlan command) {
    boolean skipsAlias =
        target instanceof SubqueryAlias && Scala.className(command).equals("MergeIntoCommand");
    LogicalPlan named = skipsAlias ? ((SubqueryAlias) target).child() : target;
    return named instanceof SubqueryAlias
        ? DatasetNames.lastTwoParts(((SubqueryAlias) named).alias())
        : null;
  }

  private static @Nullable Sink rewriting(LogicalPlan target, Context context) {
    LogicalPlan leaf = Plans.bottom(target);
    DeltaTable table = DeltaTable.in(leaf, context);
    return table == null
        ? null
        : writing(table, leaf.schema(), Map.of(), context)
            .jobSuffix(context.names().jobSuffix(table.location))
            .build();
  }

  /** The plan of CONVERT TO DELTA holds only a path or a name. */
  static @Nullable CatalogTable convertedTable(Moment moment) {
    TableIdentifier name =
        Scala.className(moment.plan()).equals("ConvertToDeltaCommand")
            ? TABLE_NAME.get(moment.plan(), TableIdentifier.class)
            : null;
    return name == null || name.table().contains("/")
        ? null
        : Lookups.sessionTable(moment.session(), name);
  }

  private static Sink converted(TableIdentifier name, Context context) {
    DeltaTable table =
        name.table().contains("/")
            ? new DeltaTable(context.qualify(name.table()), null)
            : context
                .note(CatalogTable.class)
                .map(entry -> DeltaTable.of(entry, context))
                .orElse(null);
    return table == null
        ? Sink.to(List.of()).isNamedLater(true).build()
        : writing(table, new StructType(), Map.of(), context)
            .build()
            .withLifecycle(Lifecycle.ALTER);
  }

  /** CREATE TABLE LIKE and SHALLOW CLONE. */
  private static Sink created(LogicalPlan command, Context context) {
    CatalogTable entry = TABLE.get(command, CatalogTable.class);
    boolean isByPath = "delta".equalsIgnoreCase(Scala.orNull(entry.identifier().database()));
    DeltaTable table =
        isByPath
            ? new DeltaTable(context.qualify(entry.identifier().table()), null)
            : DeltaTable.of(entry, context);
    Object source = SOURCE_TABLE.find(Scala.unwrap(QUERY.find(command)));
    List<Dataset> inputs = new ArrayList<>();
    if (source != null) {
      CatalogTable named = CATALOG_TABLE.optional(source, CatalogTable.class).orElse(null);
      inputs.add(
          new DeltaTable(
                  context.qualify(DATA_PATH.get(source).toString()),
                  named == null ? null : named.identifier())
              .dataset(SCHEMA.get(source, StructType.class), context));
    }
    return writing(table, entry.schema(), Map.of(), context)
        .extraInputs(inputs)
        .jobSuffix(context.names().jobSuffix(table.location))
        .build()
        .withLifecycle(
            Scala.unwrap(EXISTING.find(command)) == null ? Lifecycle.CREATE : Lifecycle.OVERWRITE);
  }
}
