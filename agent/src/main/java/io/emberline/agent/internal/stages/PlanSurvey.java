package io.emberline.agent.internal.stages;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.internal.stages.Boundary;
import io.emberline.facets.internal.stages.Boundary.Cause;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.ReusedSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** One walk over a physical plan, which finds its shuffles and the last steps of its subqueries. */
final class PlanSurvey {
  // Both are lazy values, and computing the first can run a job.
  private static final Accessor DEPENDENCY = Accessor.field("shuffleDependency");
  private static final Accessor METRICS = Accessor.field("metrics");

  private final Deque<Visit> waiting = new ArrayDeque<>();
  private final Set<SparkPlan> nodes = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Visit> exchanges = new ArrayList<>();
  private final List<AdaptiveSparkPlanExec> adaptivePlans = new ArrayList<>();
  private final Set<Long> subqueryMetricIds = new HashSet<>();
  private @Nullable Map<Partitioning, Cause> plannedCauses;

  /** A node, with the kind of operation that takes its rows. */
  private static final class Visit {
    final SparkPlan node;
    final Cause consumer;
    final boolean endsSubquery;

    Visit(SparkPlan node, Cause consumer, boolean endsSubquery) {
      this.node = node;
      this.consumer = consumer;
      this.endsSubquery = endsSubquery;
    }
  }

  private PlanSurvey() {}

  static PlanSurvey of(SparkPlan executedPlan) {
    PlanSurvey survey = new PlanSurvey();
    survey.walk(executedPlan);
    survey.walkDiscardedStages();
    return survey;
  }

  /** Returns the metrics that only the result stage of a subquery updates. */
  Set<Long> subqueryMetricIds() {
    return subqueryMetricIds;
  }

  void explain(Shuffles shuffles) {
    ShuffleKeys keys = new ShuffleKeys(nodes);
    for (Visit exchange : exchanges) {
      ShuffleDependency<?, ?, ?> shuffle =
          (ShuffleDependency<?, ?, ?>) DEPENDENCY.find(exchange.node);
      if (shuffle != null) {
        Partitioning partitioning = exchange.node.outputPartitioning();
        Cause cause = cause(exchange);
        if (cause == Cause.OTHER) {
          cause = plannedCauses().getOrDefault(partitioning, Cause.OTHER);
        }
        shuffles.sized(shuffle.shuffleId(), shuffle.partitioner().numPartitions());
        shuffles.explained(shuffle.shuffleId(), Boundary.of(cause, keys.of(partitioning)));
      }
    }
  }

  private void walk(SparkPlan root) {
    waiting.add(new Visit(root, Cause.OTHER, false));
    while (!waiting.isEmpty()) {
      Visit next = waiting.poll();
      if (nodes.add(next.node)) {
        visit(next);
      }
    }
  }

  // Adaptive execution drops a stage that ran from the plan if its rows turn out not to matter.
  private void walkDiscardedStages() {
    Set<Object> caches = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < adaptivePlans.size(); i++) {
      Object cache = adaptivePlans.get(i).context().stageCache();
      if (caches.add(cache)) {
        for (Object entry : Scala.list(cache, Object.class)) {
          walk((SparkPlan) ((Tuple2<?, ?>) entry)._2());
        }
      }
    }
  }

  /** The causes as first planned, for exchanges whose consumer was optimised away later. */
  private Map<Partitioning, Cause> plannedCauses() {
    if (plannedCauses == null) {
      PlanSurvey planned = new PlanSurvey();
      for (AdaptiveSparkPlanExec adaptive : adaptivePlans) {
        planned.walk(adaptive.initialPlan());
      }
      plannedCauses = new HashMap<>();
      for (Visit exchange : planned.exchanges) {
        // Without keys, one exchange cannot be told from another.
        if (exchange.node.outputPartitioning() instanceof Expression) {
          plannedCauses.putIfAbsent(exchange.node.outputPartitioning(), cause(exchange));
        }
      }
    }
    return plannedCauses;
  }

  private void visit(Visit visit) {
    SparkPlan node = visit.node;
    SparkPlan wrapped = unwrap(node);
    if (wrapped != null) {
      waiting.add(new Visit(wrapped, visit.consumer, visit.endsSubquery));
      return;
    }
    if (node instanceof ShuffleExchangeLike) {
      exchanges.add(visit);
    } else if (node instanceof InMemoryTableScanExec) {
      SparkPlan cached = ((InMemoryTableScanExec) node).relation().cachedPlan();
      waiting.add(new Visit(cached, Cause.OTHER, false));
    }
    boolean endsSubquery = visit.endsSubquery && !(node instanceof Exchange);
    if (endsSubquery) {
      for (Object metric : METRICS.list(node, Object.class)) {
        subqueryMetricIds.add(((SQLMetric) ((Tuple2<?, ?>) metric)._2()).id());
      }
    }
    Cause consumer = asConsumer(Scala.className(node), visit.consumer);
    for (SparkPlan child : Plans.children(node)) {
      waiting.add(new Visit(child, consumer, endsSubquery));
    }
    if (Plans.hasSubqueries(node)) {
      for (SparkPlan subquery : Plans.subqueries(node, SparkPlan.class)) {
        waiting.add(new Visit(subquery, Cause.OTHER, true));
      }
    }
  }

  /** Returns the plan that a childless node stands for, if it does. */
  private @Nullable SparkPlan unwrap(SparkPlan node) {
    if (node instanceof AdaptiveSparkPlanExec) {
      adaptivePlans.add((AdaptiveSparkPlanExec) node);
      return ((AdaptiveSparkPlanExec) node).executedPlan();
    } else if (node instanceof QueryStageExec) {
      return ((QueryStageExec) node).plan();
    } else if (node instanceof ReusedExchangeExec) {
      return ((ReusedExchangeExec) node).child();
    }
    return node instanceof ReusedSubqueryExec ? ((ReusedSubqueryExec) node).child() : null;
  }

  private static Cause cause(Visit exchange) {
    String origin = Scala.className(((ShuffleExchangeLike) exchange.node).shuffleOrigin());
    if (origin.startsWith("REPARTITION") || origin.startsWith("REBALANCE")) {
      return Cause.REPARTITION;
    }
    boolean ranged = exchange.node.outputPartitioning() instanceof RangePartitioning;
    return ranged ? Cause.SORT : exchange.consumer;
  }

  // By name, which also covers the operators of Python, streaming and native engines.
  private static Cause asConsumer(String operator, Cause above) {
    if (operator.contains("Join") || operator.contains("CoGroup")) {
      return Cause.JOIN;
    } else if (operator.contains("Aggregate")
        || operator.contains("MapGroups")
        || operator.contains("Deduplicate")
        || operator.contains("WithState")
        || operator.contains("StateStore")) {
      return Cause.AGGREGATE;
    } else if (operator.contains("Window")) {
      return Cause.WINDOW;
    }
    boolean onlyPrepares =
        operator.startsWith("WholeStage")
            || operator.endsWith("InputAdapter")
            || operator.endsWith("SortExec")
            || operator.endsWith("ShuffleReadExec")
            || operator.endsWith("BroadcastExchangeExec")
            || operator.contains("Columnar");
    return onlyPrepares ? above : Cause.OTHER;
  }
}
