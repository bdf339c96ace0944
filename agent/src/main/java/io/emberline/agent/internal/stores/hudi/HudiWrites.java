package io.emberline.agent.internal.stores.hudi;

import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Lookup;
import io.emberline.agent.spi.WriteResult;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.Loss;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Measures a write by the commit that the table's timeline shows for the time that it ran. */
final class HudiWrites {
  private final HudiTable table;
  private final Dataset dataset;
  private final Object anyOfHudi;
  private final ConnectorContext context;

  /**
   * @param anyOfHudi an object of Hudi's, for its class loader
   */
  HudiWrites(HudiTable table, StructType schema, Object anyOfHudi, ConnectorContext context) {
    this.table = table;
    this.anyOfHudi = anyOfHudi;
    this.context = context;
    dataset = table.dataset(schema, context);
  }

  Dataset dataset() {
    return dataset;
  }

  /**
   * @param isRowLevel whether the statement is a MERGE, UPDATE or DELETE
   */
  WriteTarget.Builder target(boolean isRowLevel) {
    return WriteTarget.to(List.of(dataset))
        .ownsNestedWrites(true)
        .jobSuffix(context.jobSuffix(table.location))
        .meter(
            result -> {
              measureLater(result, isRowLevel);
              return List.of(dataset.withVolume(Volume.UNMEASURED));
            });
  }

  void measureLater(WriteResult result, boolean isRowLevel) {
    if (result.hasFailed()) {
      return;
    }
    SparkSession session = context.session();
    long start = result.startMillis();
    long end = result.endMillis();
    result.refineLater(
        Lookup.of(
            "read the timeline of " + dataset.name().name(),
            table.location,
            () ->
                HudiTimeline.load(table.location, session.sessionState().newHadoopConf(), anyOfHudi)
                    .writesBetween(start, end),
            commits -> List.of(describe(commits, isRowLevel))));
  }

  private Dataset describe(List<HudiCommit> commits, boolean isRowLevel) {
    if (commits.size() > 1) {
      context.problem(Loss.CONCURRENT_COMMITS.of(commits.size(), dataset.name().name()));
      return dataset.withVolume(Volume.UNMEASURED);
    }
    return commits.isEmpty() ? dataset : commits.get(0).describe(dataset, isRowLevel);
  }
}
