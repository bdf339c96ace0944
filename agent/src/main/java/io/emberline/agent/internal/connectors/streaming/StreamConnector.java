package io.emberline.agent.internal.connectors.streaming;

import io.emberline.agent.internal.connectors.CatalogTables;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.SinkOptions;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.StreamInputs;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.naming.DatasetNames;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Takes the plans of streaming queries and micro-batches to the connectors of their tables. */
public final class StreamConnector implements Connector {
  private static final Member LEAVES = Member.method(TreeNode.class, "collectLeaves");
  private static final Member SINK = Member.method("sink");
  private static final Member TABLE = Member.method("table");
  private static final Member RELATION = Member.method("relation");
  private static final Member CATALOG_AND_NAME = Member.method("catalogAndIdent");
  private static final Member CATALOG_TABLE = Member.method("catalogTable");
  private static final Member OPTIONS = Member.method("writeOptions");

  @Override
  public @Nullable Source source(LogicalPlan leaf, Context context) {
    if (!Scala.className(leaf).equals("StreamingDataSourceV2Relation")) {
      return null;
    }
    V2Table table =
        context.note(StreamInputs.class).map(inputs -> inputs.tableOf(leaf)).orElse(null);
    return table == null ? null : context.readTable(table);
  }

  @Override
  public @Nullable Sink sink(LogicalPlan write, Context context) {
    String kind = Scala.className(write);
    if (!kind.startsWith("WriteTo")) {
      return null;
    }
    LogicalPlan query = Plans.children(write).get(0);
    if (kind.equals("WriteToStream")) {
      StreamInputs inputs = context.note(StreamInputs.class).orElseThrow();
      LEAVES.list(query, LogicalPlan.class).forEach(leaf -> inputs.add(leaf, context.source(leaf)));
    }
    Object table = (SINK.existsOn(write) ? SINK : TABLE).find(write);
    V2Table held = table instanceof LogicalPlan ? V2Table.in((LogicalPlan) table) : null;
    table = held != null ? held.table() : table;
    if (!(table instanceof Table)) { // continuous processing, whose query has named the sink
      return Sink.NONE.toBuilder().reads(List.of(query)).build();
    }
    Map<String, String> options =
        context
            .note(SinkOptions.class)
            .map(SinkOptions::values)
            .orElseGet(() -> Scala.options(OPTIONS.find(write)));
    V2Table target = inCatalog((Table) table, write, query.schema()).writing(query, options);
    Sink sink = context.writeTable(target);
    CatalogTable sessionTable = CATALOG_TABLE.optional(write, CatalogTable.class).orElse(null);
    if (sessionTable != null) {
      sink =
          sink.map(
              d ->
                  d.symlinks().isEmpty()
                      ? CatalogTables.linked(d, sessionTable.identifier(), context)
                      : d);
    }
    String suffix = sink.jobSuffix();
    if (suffix == null && !sink.datasets().isEmpty()) {
      suffix = DatasetNames.lastTwoParts(sink.datasets().get(0).name().name());
    }
    return sink.toBuilder().storing(query).jobSuffix(suffix).build();
  }

  private static V2Table inCatalog(Table table, LogicalPlan write, StructType schema) {
    V2Table relation = RELATION.optional(write, LogicalPlan.class).map(V2Table::in).orElse(null);
    if (relation != null) {
      return relation;
    }
    Object pair = Scala.unwrap(CATALOG_AND_NAME.find(write));
    return pair instanceof Tuple2
        ? V2Table.of(
            table,
            (CatalogPlugin) ((Tuple2<?, ?>) pair)._1(),
            (Identifier) ((Tuple2<?, ?>) pair)._2(),
            Map.of(),
            schema)
        : V2Table.of(table, null, null, Map.of(), schema);
  }
}
