package io.emberline.agent.internal.connectors.files;

import io.emberline.agent.internal.connectors.Outcome;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Meters for the commands that write through Spark's own file writer. */
public final class FileWrites {
  private FileWrites() {}

  /** Uses the command's metrics, which the driver sums from one result a task. */
  public static Sink.Meter byCommand(Dataset dataset) {
    return outcome -> {
      SparkPlan node = outcome.node();
      Volume written =
          node == null
              ? Volume.UNMEASURED
              : Volume.of(
                  Plans.metric(node, "numOutputRows"),
                  Plans.metric(node, "numOutputBytes"),
                  Plans.metric(node, "numFiles"));
      return List.of(dataset.withVolume(written));
    };
  }

  /** Returns the total of a write whose metrics are in no plan, or null if it wrote no job. */
  public static @Nullable Volume posted(Outcome outcome) {
    List<Volume> jobs = outcome.fileWrites();
    return jobs == null ? Volume.UNMEASURED : jobs.stream().reduce(Volume::plus).orElse(null);
  }

  /** Returns the query's schema under the names that its columns are stored by. */
  public static StructType storedSchema(LogicalPlan query, List<String> names) {
    StructField[] fields = query.schema().fields().clone();
    for (int i = 0; i < fields.length && i < names.size(); i++) {
      if (!fields[i].name().equals(names.get(i))) {
        fields[i] =
            DataTypes.createStructField(
                names.get(i), fields[i].dataType(), fields[i].nullable(), fields[i].metadata());
      }
    }
    return DataTypes.createStructType(fields);
  }
}
