package io.emberline.agent.internal.connectors.rdd;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.RddOrigins;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.spark.Rdds;
import io.emberline.agent.internal.statistics.TaskTotals;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Volume;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.spark.rdd.RDD;

/** The datasets at the top of a graph of RDDs. It never looks into a parallelized collection. */
public final class RddInputs {
  private final List<Dataset> datasets = new ArrayList<>();
  private final List<RDD<?>> leaves = new ArrayList<>();
  private final Context context;

  private RddInputs(Context context) {
    this.context = context;
  }

  public static RddInputs of(List<RDD<?>> rdds, Context context) {
    RddInputs inputs = new RddInputs(context);
    RddOrigins origins = context.origins();
    for (RDD<?> leaf : Rdds.leaves(rdds, rdd -> rdd.isCheckpointed() && origins.of(rdd) != null)) {
      Source origin = origins.of(leaf);
      if (origin == null) {
        inputs.leaves.add(leaf);
      }
      (origin != null ? origin.datasets() : context.rdd(leaf))
          .forEach(d -> inputs.datasets.add(Measured.bare(d)));
    }
    return inputs;
  }

  /**
   * Notes what the checkpoints among a job's RDDs were made from, before Spark cuts their parents.
   */
  public static void rememberCheckpoints(RDD<?> last, Context context) {
    for (RDD<?> rdd : Rdds.leaves(List.of(last), RddOrigins::isCheckpoint)) {
      if (RddOrigins.isCheckpoint(rdd) && context.origins().of(rdd) == null) {
        Map<DatasetName, Dataset> distinct = new LinkedHashMap<>();
        Measured.mergeInto(distinct, of(List.of(rdd), context).datasets);
        context.origins().rddCheckpointed(rdd, List.copyOf(distinct.values()));
      }
    }
  }

  public List<Dataset> datasets() {
    return datasets;
  }

  /** Returns the datasets that tasks really read, with their figures. */
  public List<Dataset> measure(TaskTotals totals) {
    List<Dataset> measured = new ArrayList<>();
    for (RDD<?> leaf : leaves) {
      TaskTotals.Records records = totals.claimRecords(leaf.id());
      // Described again: only now are its splits certain to be known.
      List<Dataset> read = records == null ? List.of() : context.rdd(leaf);
      for (Dataset dataset : read) {
        Volume files = dataset.volume() != null ? dataset.volume() : Volume.UNMEASURED;
        OptionalLong rows =
            records != null && read.size() == 1 ? records.count() : OptionalLong.empty();
        measured.add(dataset.withVolume(files.withRows(rows)));
      }
    }
    return measured;
  }
}
