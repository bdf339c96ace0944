package io.emberline.agent.internal.stages.operators;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.metric.SQLMetricInfo;

/**
 * A node of a physical plan as an event describes it. Nodes are told apart by words in their names,
 * which also covers the operators of Python, streaming, native engines and vendors.
 */
public final class PlanStep {
  public static final String ROWS = "number of output rows";
  public static final String ROWS_SHUFFLED = "shuffle records written";

  private static final Accessor CHILDREN = Accessor.method(SparkPlanInfo.class, "children");
  private static final Accessor METRICS = Accessor.method(SparkPlanInfo.class, "metrics");

  /** What a node does, as far as a diagnosis cares. */
  public enum Operation {
    SCAN,
    CACHE_SCAN,
    SHUFFLE,
    BROADCAST,
    SUBQUERY,
    JOIN,
    AGGREGATE,
    WINDOW,
    /** Passes on the rows that it gets, at most sorted or in another form. */
    PASS,
    OTHER
  }

  private final SparkPlanInfo info;
  private final Operation operation;
  private final List<SQLMetricInfo> metrics;
  private final List<PlanStep> children = new ArrayList<>(1);
  private final ColumnNames columns;

  PlanStep(SparkPlanInfo info, ColumnNames columns) {
    this.info = info;
    this.columns = columns;
    metrics = METRICS.list(info, SQLMetricInfo.class);
    operation = classify(info.nodeName());
  }

  public String name() {
    return info.nodeName();
  }

  /** Returns Spark's description. It holds the query's literals, so no event may quote it. */
  public String text() {
    return info.simpleString();
  }

  public Operation operation() {
    return operation;
  }

  /** Returns the nodes that give it rows, without the subqueries in its expressions. */
  public List<PlanStep> children() {
    return children;
  }

  /** Returns the accumulator of the metric with this name, or -1. */
  public long metricId(String name) {
    for (SQLMetricInfo metric : metrics) {
      if (metric.name().equals(name)) {
        return metric.accumulatorId();
      }
    }
    return -1;
  }

  /** Returns a file scan's {@code Location}, {@code Format} and the like, or "". */
  public String metadata(String key) {
    String value = info.metadata() == null ? null : Scala.orNull(info.metadata().get(key));
    return value == null ? "" : value;
  }

  /** Returns the columns by which it joins, groups, sorts or shuffles. */
  public List<String> keys() {
    if (operation == Operation.SHUFFLE) {
      return columns.in(partitioning());
    }
    boolean hasKeys = !name().contains("NestedLoop") && !name().contains("Cartesian");
    return hasKeys ? columns.in(PlanText.firstList(text())) : List.of();
  }

  /** Whether it is a shuffle that gathers all rows in one partition. */
  public boolean gathers() {
    return operation == Operation.SHUFFLE
        && (text().contains("SinglePartition") || text().contains("singlepartitioning"));
  }

  /** Whether it is a shuffle that the user asked for. */
  public boolean repartitions() {
    String text = text();
    return text.contains(", REPARTITION")
        || text.contains(", REBALANCE")
        || text.contains("RoundRobin");
  }

  /** Returns the number of partitions that a shuffle was planned to write for, or -1. */
  long destinations() {
    List<String> items = partitioning();
    String count = items.isEmpty() ? "" : PlanText.digitsAt(items.get(items.size() - 1), 0);
    return gathers() ? 1 : count.isEmpty() || count.length() > 10 ? -1 : Long.parseLong(count);
  }

  List<SQLMetricInfo> metrics() {
    return metrics;
  }

  List<SparkPlanInfo> childInfos() {
    return CHILDREN.list(info, SparkPlanInfo.class);
  }

  private List<String> partitioning() {
    int at = text().indexOf("artitioning(");
    return at < 0 ? List.of() : PlanText.items(text(), text().indexOf('(', at));
  }

  private static Operation classify(String nodeName) {
    // What follows the first word is a table's name or a path.
    int space = nodeName.indexOf(' ');
    String name = space < 0 ? nodeName : nodeName.substring(0, space);
    if (name.contains("Scan")) {
      return name.contains("InMemoryTable") || nodeName.startsWith("Scan In-memory")
          ? Operation.CACHE_SCAN
          : Operation.SCAN;
    } else if (name.contains("Subquery")) {
      return Operation.SUBQUERY;
    } else if (name.endsWith("Exchange") || name.endsWith("ExchangeSink")) {
      return name.startsWith("Reused")
          ? Operation.PASS
          : name.contains("Broadcast") ? Operation.BROADCAST : Operation.SHUFFLE;
    } else if (hasAny(name, "Join", "CoGroup", "Cartesian")) {
      return Operation.JOIN;
    } else if (hasAny(
        name, "Aggregate", "GroupingAgg", "MapGroups", "Deduplicate", "WithState", "StateStore")) {
      return Operation.AGGREGATE;
    } else if (name.contains("Window")) {
      return Operation.WINDOW;
    }
    boolean passes =
        name.endsWith("Sort")
            || hasAny(
                name,
                "WholeStage",
                "Adapter",
                "QueryStage",
                "ShuffleRead",
                "ShuffleCoalesce",
                "CoalesceBatches",
                "Columnar",
                "AdaptiveSparkPlan",
                "ExchangeSource",
                "MapStage");
    return passes ? Operation.PASS : Operation.OTHER;
  }

  private static boolean hasAny(String name, String... words) {
    for (String word : words) {
      if (name.contains(word)) {
        return true;
      }
    }
    return false;
  }
}
