package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.internal.lineage.scans.RddScan;
import io.emberline.agent.internal.stages.tasks.TaskTotals;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.spark.Rdds;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** The datasets at the top of a graph of RDDs. It never looks into a parallelized collection. */
public final class RddInputs {
  private final RddContext context;
  private final List<RDD<?>> leaves = new ArrayList<>();
  private final List<Dataset> checkpointed = new ArrayList<>(0);
  private final List<FrameFeeds.Feed> feeds = new ArrayList<>(0);
  private final Map<Integer, RDD<?>> readerOf = new HashMap<>();
  private final Set<Integer> ids = new HashSet<>();

  public RddInputs(List<RDD<?>> rdds, RddContext context) {
    this.context = context;
    Deque<RDD<?>> waiting = new ArrayDeque<>(rdds);
    while (!waiting.isEmpty()) {
      RDD<?> rdd = waiting.poll();
      if (ids.add(rdd.id())) {
        visit(rdd, waiting);
      }
    }
  }

  /** Notes what the checkpoints among a job's RDDs were made from, before Spark cuts them off. */
  static void rememberCheckpoints(RDD<?> last, RddContext context) {
    for (RDD<?> rdd : Rdds.leaves(List.of(last), RddOrigins::isCheckpoint)) {
      if (RddOrigins.isCheckpoint(rdd) && context.origins().of(rdd) == null) {
        context.origins().rddCheckpointed(rdd, new RddInputs(List.of(rdd), context).datasets());
      }
    }
  }

  Set<Integer> ids() {
    return ids;
  }

  public List<Dataset> datasets() {
    List<Dataset> mentions = new ArrayList<>(checkpointed);
    feeds.forEach(feed -> mentions.addAll(feed.inputs));
    for (RDD<?> leaf : leaves) {
      context
          .sourceOf(leaf)
          .datasets()
          .forEach(dataset -> mentions.add(context.described(dataset)));
    }
    return Dataset.merged(mentions);
  }

  /** Returns the datasets that tasks really read, with their figures. Each read is given once. */
  public List<Dataset> measure() {
    return measureBelow(null);
  }

  /** Does the same for RDDs of which a scan makes a frame. It may be the first to count rows. */
  public List<Dataset> measureBelow(@Nullable SparkPlan scanAbove) {
    List<Dataset> read = new ArrayList<>();
    measureByLeaf(scanAbove == null ? null : Scala.orNull(scanAbove.metrics().get("numOutputRows")))
        .values()
        .forEach(read::addAll);
    return read;
  }

  Map<Integer, List<Dataset>> measureByLeaf(@Nullable SQLMetric scanAbove) {
    Map<Integer, List<Dataset>> byLeaf = new LinkedHashMap<>();
    TaskTotals totals = context.totals();
    for (RDD<?> leaf : leaves) {
      if (totals.computed(leaf.id()) && totals.claim(leaf.id())) {
        RddScan scan = new RddScan(leaf, LeafRows.of(leaf, readerOf, scanAbove, totals));
        byLeaf.put(leaf.id(), context.sourceOf(leaf).meter().measure(scan));
      }
    }
    // A sample and the shuffle that follows it read the same leaf; the later job read it whole.
    for (FrameFeeds.Feed feed : feeds) {
      feed.unreported.forEach(byLeaf::putIfAbsent);
      feed.unreported.clear();
    }
    return byLeaf;
  }

  private void visit(RDD<?> rdd, Deque<RDD<?>> waiting) {
    ReadSource origin = context.origins().of(rdd);
    List<RDD<?>> parents = origin != null && rdd.isCheckpointed() ? List.of() : Rdds.parents(rdd);
    if (Scala.className(rdd).equals("SQLExecutionRDD")) {
      feeds.addAll(context.origins().feeds.of(rdd, context));
    }
    for (RDD<?> parent : parents) {
      readerOf.putIfAbsent(parent.id(), rdd);
      waiting.add(parent);
    }
    if (parents.isEmpty() && origin != null) {
      checkpointed.addAll(origin.datasets());
    } else if (parents.isEmpty()) {
      leaves.add(rdd);
    }
  }
}
