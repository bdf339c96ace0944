package io.emberline.agent.internal.stages.operators;

import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.Operation;
import io.emberline.facets.internal.stages.Boundary.Cause;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.metric.SQLMetricInfo;
import org.jspecify.annotations.Nullable;

/** An execution's plan at one moment, cut into the parts that stages run when first asked. */
final class PlanVersion {
  private static final Set<String> WRITE_METRICS =
      Set.of(LoggedNode.ROWS_SHUFFLED, "shuffle bytes written", "shuffle write time", "data size");

  final long executionId;
  private final SparkPlanInfo root;
  private final List<PlanPart> parts = new ArrayList<>();
  private final Map<Long, PlanPart> byMetric = new HashMap<>();
  private final Map<Long, PlanPart> byShuffleRead = new HashMap<>();

  /** A node that is still to be seen, with the kind of operation that takes its rows. */
  private static final class Visit {
    final LoggedNode step;
    final PlanPart part;
    final Cause consumer;

    Visit(LoggedNode step, PlanPart part, Cause consumer) {
      this.step = step;
      this.part = part;
      this.consumer = consumer;
    }
  }

  PlanVersion(long executionId, SparkPlanInfo root) {
    this.executionId = executionId;
    this.root = root;
  }

  /** Returns the parts, the plan's root first. */
  List<PlanPart> parts() {
    if (parts.isEmpty()) {
      cut();
    }
    return parts;
  }

  /**
   * Returns the part that most of these metrics belong to, and those of the caches that it fills.
   */
  List<PlanPart> partsWith(Set<Long> metricIds) {
    List<PlanPart> all = parts();
    Map<PlanPart, Integer> hits = hits(byMetric, metricIds);
    hits = hits.isEmpty() ? hits(byShuffleRead, metricIds) : hits;
    if (hits.size() < 2) {
      return List.copyOf(hits.keySet());
    }
    List<PlanPart> found = new ArrayList<>();
    PlanPart main = null;
    for (PlanPart part : all) {
      if (hits.containsKey(part) && part.endsIn(Operation.CACHE_SCAN)) {
        found.add(part);
      } else if (hits.getOrDefault(part, 0) > hits.getOrDefault(main, 0)) {
        main = part;
      }
    }
    if (main != null) {
      found.add(0, main);
    }
    return found;
  }

  private static Map<PlanPart, Integer> hits(Map<Long, PlanPart> index, Set<Long> metricIds) {
    Map<PlanPart, Integer> hits = new HashMap<>();
    for (Long id : metricIds) {
      PlanPart part = index.get(id);
      if (part != null) {
        hits.put(part, hits.getOrDefault(part, 0) + 1);
      }
    }
    return hits;
  }

  private void cut() {
    Deque<Visit> waiting = new ArrayDeque<>();
    waiting.add(new Visit(new LoggedNode(root), newPart(null, Cause.OTHER), Cause.OTHER));
    while (!waiting.isEmpty()) {
      Visit visit = waiting.removeFirst();
      LoggedNode step = visit.step;
      PlanPart below = place(visit);
      Cause consumer = consumer(step.operation(), visit.consumer);
      for (LoggedNode child : step.children()) {
        // What is reused is seen last, so that its first use explains it.
        if (step.name().startsWith("Reused")) {
          waiting.addLast(new Visit(child, below, consumer));
        } else {
          waiting.addFirst(new Visit(child, below, consumer));
        }
      }
    }
  }

  /** Puts a node into its part, and returns the part of the nodes below it. */
  private PlanPart place(Visit visit) {
    LoggedNode step = visit.step;
    Operation operation = step.operation();
    boolean endsPart =
        operation == Operation.SHUFFLE
            || operation == Operation.BROADCAST
            || operation == Operation.SUBQUERY;
    PlanPart below =
        endsPart || operation == Operation.CACHE_SCAN ? newPart(step, visit.consumer) : visit.part;
    if (operation == Operation.SHUFFLE) {
      visit.part.inputs.add(step);
    } else if (!endsPart) {
      visit.part.steps.add(step);
    }
    for (SQLMetricInfo metric : step.metrics()) {
      if (!endsPart) {
        byMetric.putIfAbsent(metric.accumulatorId(), visit.part);
      } else if (WRITE_METRICS.contains(metric.name())) {
        byMetric.putIfAbsent(metric.accumulatorId(), below);
      } else if (metric.name().equals("records read")) {
        byShuffleRead.putIfAbsent(metric.accumulatorId(), visit.part);
      }
    }
    return below;
  }

  private PlanPart newPart(@Nullable LoggedNode end, Cause consumer) {
    PlanPart part = new PlanPart(end, consumer);
    parts.add(part);
    return part;
  }

  private static Cause consumer(Operation operation, Cause above) {
    if (operation == Operation.JOIN) {
      return Cause.JOIN;
    } else if (operation == Operation.AGGREGATE) {
      return Cause.AGGREGATE;
    } else if (operation == Operation.WINDOW) {
      return Cause.WINDOW;
    }
    return operation == Operation.PASS || operation == Operation.BROADCAST ? above : Cause.OTHER;
  }
}
