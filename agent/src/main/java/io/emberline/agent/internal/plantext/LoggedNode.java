package io.emberline.agent.internal.plantext;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.metric.SQLMetricInfo;
import org.jspecify.annotations.Nullable;

/** A node of a physical plan, as a log has it: a name, a line of text, and the ids of metrics. */
public final class LoggedNode {
  private static final Accessor CHILDREN = Accessor.method(SparkPlanInfo.class, "children");
  private static final Accessor METRICS = Accessor.method(SparkPlanInfo.class, "metrics");

  private final SparkPlanInfo info;

  public LoggedNode(SparkPlanInfo info) {
    this.info = info;
  }

  public String name() {
    return Objects.requireNonNullElse(info.nodeName(), "");
  }

  /** The name's first word, or the command that it executes. It never holds a user's text. */
  public String kind() {
    return name().replaceFirst("^Execute ", "").split("[^A-Za-z0-9]", 2)[0];
  }

  public String text() {
    return Objects.requireNonNullElse(info.simpleString(), "");
  }

  /** Only Spark's own file scans have any. */
  public Map<String, String> metadata() {
    return Scala.options(info.metadata());
  }

  public List<LoggedNode> children() {
    List<LoggedNode> children = new ArrayList<>();
    CHILDREN.list(info, SparkPlanInfo.class).forEach(child -> children.add(new LoggedNode(child)));
    return children;
  }

  public List<Long> metricIds() {
    List<Long> ids = new ArrayList<>();
    METRICS.list(info, SQLMetricInfo.class).forEach(metric -> ids.add(metric.accumulatorId()));
    return ids;
  }

  /** Returns the id of the metric that Spark's UI shows under one of these names. */
  public @Nullable Long metric(String... names) {
    List<String> wanted = List.of(names);
    for (SQLMetricInfo metric : METRICS.list(info, SQLMetricInfo.class)) {
      if (metric.name() != null && wanted.contains(metric.name())) {
        return metric.accumulatorId();
      }
    }
    return null;
  }
}
