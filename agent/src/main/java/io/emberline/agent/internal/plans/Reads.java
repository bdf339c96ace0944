package io.emberline.agent.internal.plans;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.Scan;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Rdds;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.agent.internal.statistics.RowCount;
import io.emberline.agent.internal.statistics.TaskTotals;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** Measures the scans of one action, each once however many of its plans hold it. */
public final class Reads {
  private static final Member INPUT_RDD = Member.field("inputRDD");
  private static final Member GIVEN_RDD = Member.field("rdd");

  private final TaskTotals totals;
  private final List<RDD<?>> jobs;
  private final Set<Long> measured = new HashSet<>();
  private final Set<String> claimedScopes = new HashSet<>(0);
  private final List<DatasetName> namedLate = new ArrayList<>(0);
  private @Nullable List<RDD<?>> jobLeaves;

  /**
   * @param jobs the last RDD of each of the action's jobs
   */
  public Reads(TaskTotals totals, List<RDD<?>> jobs) {
    this.totals = totals;
    this.jobs = jobs;
  }

  /**
   * Returns what the plan's scans read.
   *
   * @param isRerun whether the plan has run before, so that its shuffles may have been skipped
   * @param isOnlyPrepared whether the plan may have been made into an RDD that nobody ran
   */
  public List<Dataset> measure(
      SparkPlan plan, boolean isRerun, boolean isOnlyPrepared, Context context) {
    List<Dataset> read = new ArrayList<>();
    for (Scans.Placed leaf : Scans.leavesOf(plan)) {
      try {
        boolean mayBeSkipped =
            isOnlyPrepared
                || leaf.is(Scans.Trait.CACHED)
                || (isRerun && leaf.is(Scans.Trait.REUSABLE));
        read.addAll(measure(leaf, mayBeSkipped, context));
      } catch (Throwable e) {
        context.problems().add("measure a " + Scala.className(leaf.node), e);
      }
    }
    return read;
  }

  /** The datasets of the sources that could not name theirs before they ran. */
  public List<DatasetName> namedLate() {
    return namedLate;
  }

  private List<Dataset> measure(Scans.Placed leaf, boolean mayBeSkipped, Context context) {
    OptionalLong metricId = Plans.metricId(leaf.node, "numOutputRows");
    LogicalPlan relation = metricId.isEmpty() ? null : relationOf(leaf.node);
    if (relation == null || measured.contains(metricId.getAsLong())) {
      return List.of();
    }
    RowCount count = totals.rows(metricId.getAsLong());
    boolean neverBegan = INPUT_RDD.existsOn(leaf.node) && INPUT_RDD.find(leaf.node) == null;
    if (!count.isReported() && (mayBeSkipped || neverBegan)) {
      return List.of();
    }
    measured.add(metricId.getAsLong());
    Source source = context.source(relation);
    List<Dataset> read;
    try {
      read = source.meter().measure(new RanScan(leaf, count));
    } catch (Throwable e) {
      context.problems().add("measure a " + Scala.className(leaf.node), e);
      return Measured.rows(source.datasets(), OptionalLong.empty());
    }
    if (source.isUnnamed()) {
      read.forEach(dataset -> namedLate.add(dataset.name()));
    }
    return read;
  }

  /**
   * Returns the leaf that a scan was planned from, below the filters and columns planned with it.
   */
  private static @Nullable LogicalPlan relationOf(SparkPlan scan) {
    LogicalPlan node = Scala.orNull(scan.logicalLink());
    while (node != null && !(node instanceof Command)) {
      List<LogicalPlan> children = Plans.children(node);
      if (children.size() != 1) {
        return children.isEmpty() ? node : null;
      }
      node = children.get(0);
    }
    return null;
  }

  private final class RanScan implements Scan {
    private final Scans.Placed leaf;
    private final RowCount count;

    RanScan(Scans.Placed leaf, RowCount count) {
      this.leaf = leaf;
      this.count = count;
    }

    @Override
    public SparkPlan node() {
      return leaf.node;
    }

    @Override
    public OptionalLong rows() {
      RDD<?> input = count.isReported() ? inputRdd() : null;
      List<Object> partitions = input == null ? null : Rdds.partitions(input);
      if (!leaf.is(Scans.Trait.CARTESIAN) || !count.isReported()) {
        return partitions == null ? OptionalLong.of(count.total()) : count.total(partitions.size());
      }
      return partitions == null || leaf.is(Scans.Trait.REGROUPED)
          ? OptionalLong.empty()
          : count.withoutRepeats(partitions.size());
    }

    @Override
    public @Nullable Map<Integer, Long> rowsByPartition() {
      return leaf.is(Scans.Trait.REGROUPED) || leaf.is(Scans.Trait.CARTESIAN)
          ? null
          : count.byPartition();
    }

    @Override
    public @Nullable RDD<?> inputRdd() {
      Object rdd = (INPUT_RDD.existsOn(leaf.node) ? INPUT_RDD : GIVEN_RDD).find(leaf.node);
      return rdd instanceof RDD ? (RDD<?>) rdd : null;
    }

    @Override
    public TaskTotals totals() {
      return totals;
    }

    /** Each run of a node has a scope named after it. Which twin gets which cannot change a sum. */
    @Override
    public List<RDD<?>> claimRdds() {
      if (jobLeaves == null) {
        jobLeaves = Rdds.leaves(jobs, rdd -> false);
      }
      List<RDD<?>> made = new ArrayList<>();
      String claimed = null;
      for (RDD<?> rdd : jobLeaves) {
        org.apache.spark.rdd.RDDOperationScope scope = Scala.orNull(rdd.scope());
        if (scope != null && scope.name().equals(leaf.node.nodeName())) {
          claimed = claimed == null && claimedScopes.add(scope.id()) ? scope.id() : claimed;
          if (scope.id().equals(claimed)) {
            made.add(rdd);
          }
        }
      }
      return made;
    }
  }
}
