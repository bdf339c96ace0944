package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.naming.JobNames;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Endpoints;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Takes the write at the top of a streaming query or a micro-batch to its table's connector. */
public final class StreamWrites implements Connector {
  private static final Accessor SINK =
      Accessor.method("WriteToStream|WriteToMicroBatchDataSourceV1.sink");
  private static final Accessor RELATION =
      Accessor.method("WriteToMicroBatchDataSource.relation").ifPresent();
  private static final Accessor CATALOG_AND_NAME =
      Accessor.method("WriteToStream.catalogAndIdent").ifPresent();
  private static final Accessor CATALOG_TABLE =
      Accessor.method("WriteToStream.catalogTable").ifPresent();
  private static final Accessor OPTIONS =
      Accessor.method("WriteToMicroBatchDataSource.writeOptions").ifPresent();

  @Override
  public @Nullable WriteTarget command(LogicalPlan write, ConnectorContext context) {
    if (!Scala.className(write).startsWith("WriteTo")) {
      return null;
    }
    LogicalPlan query = Plans.children(write).get(0);
    PlanEndpoint.Builder sink = sinkOf(write, query.schema());
    if (sink == null) { // continuous processing, whose query has named the sink
      return WriteTarget.NONE.toBuilder().reads(List.of(query)).build();
    }
    WriteTarget target =
        context.write(sink.withOptions(OPTIONS.find(write)).isStreaming(true).query(query).build());
    CatalogTable table = CATALOG_TABLE.optional(write, CatalogTable.class).orElse(null);
    if (table != null) {
      target =
          target.completedBy(
              dataset ->
                  dataset.symlinks().isEmpty()
                      ? dataset.mergedWith(
                          context
                              .tables()
                              .at(TableLocations.of(dataset), table.identifier())
                              .build())
                      : dataset);
    }
    String suffix =
        target.jobSuffix() != null ? target.jobSuffix() : JobNames.ofDatasets(target.datasets());
    return target.toBuilder().storing(query).jobSuffix(suffix).build();
  }

  private static PlanEndpoint.@Nullable Builder sinkOf(LogicalPlan write, StructType schema) {
    PlanEndpoint relation =
        RELATION.optional(write, LogicalPlan.class).map(Endpoints::in).orElse(null);
    PlanEndpoint changed = Endpoints.changedBy(write);
    Object table =
        changed != null ? changed.connector() : SINK.existsOn(write) ? SINK.find(write) : null;
    if (!(table instanceof Table)) {
      return null;
    }
    if (relation != null) {
      return relation.toBuilder();
    }
    PlanEndpoint.Builder endpoint = PlanEndpoint.of(PlanEndpoint.Kind.TABLE, table).schema(schema);
    Object pair = Scala.unwrap(CATALOG_AND_NAME.find(write));
    return pair instanceof Tuple2
        ? endpoint
            .catalog((CatalogPlugin) ((Tuple2<?, ?>) pair)._1())
            .identifier((Identifier) ((Tuple2<?, ?>) pair)._2())
        : endpoint;
  }
}
