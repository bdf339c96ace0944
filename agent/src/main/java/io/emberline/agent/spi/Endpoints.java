package io.emberline.agent.spi;

import io.emberline.agent.spi.PlanEndpoint.Kind;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Finds the endpoints in the nodes of a plan. */
public final class Endpoints {
  private static final Accessor RELATION = Accessor.method("DataSourceV2ScanRelation.relation");
  private static final Accessor TABLE =
      Accessor.method("DataSourceV2Relation|ResolvedTable|RowLevelOperationTable.table");
  private static final Accessor CATALOG =
      Accessor.method("DataSourceV2Relation|StreamingRelationV2|ResolvedTable.catalog");
  private static final Accessor IDENTIFIER =
      Accessor.method("DataSourceV2Relation|StreamingRelationV2|ResolvedTable.identifier");
  private static final Accessor OPTIONS = Accessor.method("DataSourceV2Relation.options");
  private static final Accessor STREAM_OPTIONS =
      Accessor.method("StreamingRelationV2.extraOptions");
  private static final Accessor DATA_SOURCE = Accessor.method("StreamingRelation.dataSource");
  private static final Accessor WRITTEN_TABLE =
      Accessor.method("V2WriteCommand|DeleteFromTable|TruncateTable.table");
  private static final Accessor ORIGINAL_TABLE = Accessor.method("RowLevelWrite.originalTable");
  private static final Accessor BATCH_SINK = Accessor.method("WriteToMicroBatchDataSource.table");
  private static final Set<String> REMOVALS =
      Set.of("DeleteFromTable", "DeleteFromTableWithFilters", "TruncateTable");

  private Endpoints() {}

  /** Returns what a leaf reads, or null if it is no relation or table. */
  public static @Nullable PlanEndpoint in(LogicalPlan leaf) {
    PlanEndpoint.Builder endpoint = start(leaf);
    return endpoint == null ? null : endpoint.isStreaming(leaf.isStreaming()).build();
  }

  /** Returns the endpoint of a command's target, which may have an alias. */
  public static @Nullable PlanEndpoint below(LogicalPlan target) {
    return in(Plans.bottom(target));
  }

  /** Returns the V2 table whose rows one of Spark's commands, or a micro-batch, changes. */
  public static @Nullable PlanEndpoint changedBy(LogicalPlan command) {
    String kind = Scala.className(command);
    if (command instanceof V2WriteCommand || REMOVALS.contains(kind)) {
      Accessor table = ORIGINAL_TABLE.existsOn(command) ? ORIGINAL_TABLE : WRITTEN_TABLE;
      return below(table.get(command, LogicalPlan.class));
    }
    if (!kind.equals("WriteToMicroBatchDataSource")) {
      return null;
    }
    Object sink = BATCH_SINK.get(command);
    return sink instanceof LogicalPlan
        ? below((LogicalPlan) sink)
        : PlanEndpoint.of(Kind.TABLE, sink).build();
  }

  private static PlanEndpoint.@Nullable Builder start(LogicalPlan leaf) {
    if (leaf instanceof LogicalRelation) {
      BaseRelation relation = ((LogicalRelation) leaf).relation();
      CatalogTable table = Scala.orNull(((LogicalRelation) leaf).catalogTable());
      return PlanEndpoint.of(Kind.RELATION, relation)
          .withOptions(table == null ? null : table.storage().properties())
          .catalogTable(table)
          .schema(stored(relation.schema()));
    }
    String kind = Scala.className(leaf);
    if (kind.equals("HiveTableRelation")) {
      CatalogTable table = ((HiveTableRelation) leaf).tableMeta();
      return PlanEndpoint.of(Kind.HIVE_TABLE, leaf).catalogTable(table).schema(table.schema());
    }
    if (kind.equals("StreamingRelation")) {
      DataSource source = DATA_SOURCE.get(leaf, DataSource.class);
      return PlanEndpoint.of(Kind.STREAM_SOURCE, source)
          .withOptions(source.options())
          .catalogTable(Scala.orNull(source.catalogTable()))
          .schema(stored(leaf.schema()));
    }
    if (kind.endsWith("DataSourceV2ScanRelation")) {
      return start(RELATION.get(leaf, LogicalPlan.class));
    }
    boolean holdsTable =
        kind.endsWith("DataSourceV2Relation")
            || kind.equals("StreamingRelationV2")
            || kind.equals("ResolvedTable");
    // On Spark 3.5 the leaf of a micro-batch has lost its table.
    return holdsTable && TABLE.existsOn(leaf) ? table(leaf) : null;
  }

  private static PlanEndpoint.Builder table(LogicalPlan leaf) {
    Object table = TABLE.get(leaf);
    if (Scala.className(table).equals("RowLevelOperationTable")) { // the target of a MERGE, as read
      table = TABLE.get(table);
    }
    Accessor options = STREAM_OPTIONS.existsOn(leaf) ? STREAM_OPTIONS : OPTIONS;
    return PlanEndpoint.of(Kind.TABLE, table)
        .withOptions(options.existsOn(leaf) ? options.find(leaf) : null)
        .catalog(CATALOG.optional(leaf, CatalogPlugin.class).orElse(null))
        .identifier(IDENTIFIER.optional(leaf, Identifier.class).orElse(null))
        .catalogTable(table instanceof V1Table ? ((V1Table) table).v1Table() : null)
        .schema(stored(leaf.schema()));
  }

  /** Leaves out hidden columns such as {@code _file}, which a query may have asked for. */
  private static StructType stored(StructType schema) {
    List<StructField> stored = new ArrayList<>();
    for (StructField field : schema.fields()) {
      if (!field.metadata().contains("__metadata_col")) {
        stored.add(field);
      }
    }
    return stored.size() == schema.fields().length ? schema : DataTypes.createStructType(stored);
  }
}
