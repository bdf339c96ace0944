package io.emberline.agent.internal.connectors.rdd;

import io.emberline.agent.internal.connectors.BatchFrame;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.Moment;
import io.emberline.agent.internal.connectors.RddOrigins;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.files.FileRoots;
import io.emberline.agent.internal.connectors.files.FileTally;
import io.emberline.agent.internal.connectors.files.HadoopSplits;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.StringUtils;
import org.apache.spark.rdd.HadoopRDD;
import org.apache.spark.rdd.NewHadoopRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ExternalRDD;
import org.apache.spark.sql.execution.LogicalRDD;
import org.jspecify.annotations.Nullable;

/** RDDs over Hadoop input formats, and the frames that are made from an RDD or a checkpoint. */
public final class RddConnector implements Connector {
  private static final String INPUT_PATHS = "mapreduce.input.fileinputformat.inputdir";
  private static final Set<String> WITHOUT_DATASET =
      Set.of(
          "ParallelCollectionRDD",
          "EmptyRDD",
          "EmptyRDDWithPartitions",
          "UnionRDD",
          "RandomRDD",
          "RandomVectorRDD");

  @Override
  public @Nullable Source source(LogicalPlan leaf, Context context) {
    if (leaf instanceof ExternalRDD) {
      return through(((ExternalRDD<?>) leaf).rdd(), context).withoutColumns(leaf.schema());
    }
    if (!(leaf instanceof LogicalRDD)) {
      return null;
    }
    RDD<?> rdd = ((LogicalRDD) leaf).rdd();
    BatchFrame batch = context.note(BatchFrame.class).orElse(null);
    if (batch != null
        && Scala.className(rdd).equals("SQLExecutionRDD")
        && Arrays.equals(batch.schema().fieldNames(), leaf.schema().fieldNames())) {
      return batch.source().get();
    }
    Source origin = context.origins().ofFrame(rdd, leaf.schema());
    return origin != null ? origin : through(rdd, context).withoutColumns(leaf.schema());
  }

  private static Source through(RDD<?> rdd, Context context) {
    RddInputs inputs = RddInputs.of(List.of(rdd), context);
    Map<DatasetName, Dataset> distinct = new LinkedHashMap<>();
    Measured.mergeInto(distinct, inputs.datasets());
    return Source.of(List.copyOf(distinct.values()), scan -> inputs.measure(scan.totals()));
  }

  @Override
  public @Nullable Object after(Moment moment) {
    boolean isQuery = !(moment.plan() instanceof Command);
    return isQuery && moment.isLive()
        ? new RddOrigins.Horizon(moment.session().sparkContext())
        : null;
  }

  @Override
  public @Nullable List<Dataset> rdd(RDD<?> leaf, Context context) {
    if (WITHOUT_DATASET.contains(Scala.className(leaf))) {
      return List.of();
    }
    Configuration conf = null;
    if (leaf instanceof HadoopRDD) {
      conf = ((HadoopRDD<?, ?>) leaf).getConf();
    } else if (leaf instanceof NewHadoopRDD) {
      conf = ((NewHadoopRDD<?, ?>) leaf).getConf();
    }
    String typed = conf == null ? null : conf.get(INPUT_PATHS);
    if (typed == null) {
      return null;
    }
    List<URI> paths = new ArrayList<>();
    for (String path : StringUtils.split(typed)) {
      paths.add(context.qualify(new Path(StringUtils.unEscapeString(path)).toString()));
    }
    FileRoots roots = FileRoots.ofTyped(paths, context);
    List<Dataset> datasets = roots.datasets(List.of());
    FileTally tally = new FileTally(datasets, roots);
    return HadoopSplits.addTo(tally, leaf) ? tally.result(OptionalLong.empty(), null) : datasets;
  }
}
