package io.emberline.agent.internal.lineage.scans;

import io.emberline.agent.spi.spark.Rdds;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.RDDOperationScope;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** The parentless RDDs of an action's jobs, by the plan node that made them. */
final class JobRdds {
  private final List<RDD<?>> jobs;
  private final Set<String> claimedScopes = new HashSet<>(0);
  private @Nullable List<RDD<?>> leaves;

  JobRdds(List<RDD<?>> jobs) {
    this.jobs = jobs;
  }

  /** Each run of a node has a scope named after it. Which twin gets which cannot change a sum. */
  List<RDD<?>> claimMadeBy(SparkPlan node) {
    if (leaves == null) {
      leaves = Rdds.leaves(jobs, rdd -> false);
    }
    List<RDD<?>> made = new ArrayList<>();
    String claimed = null;
    for (RDD<?> rdd : leaves) {
      RDDOperationScope scope = Scala.orNull(rdd.scope());
      if (scope != null && scope.name().equals(node.nodeName())) {
        claimed = claimed == null && claimedScopes.add(scope.id()) ? scope.id() : claimed;
        if (scope.id().equals(claimed)) {
          made.add(rdd);
        }
      }
    }
    return made;
  }
}
