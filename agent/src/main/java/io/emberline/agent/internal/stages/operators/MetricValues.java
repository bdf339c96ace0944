package io.emberline.agent.internal.stages.operators;

import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.stages.scheduler.Stage;
import io.emberline.facets.internal.stages.StageRole;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/** What the metrics of a run's plan nodes came to. */
public final class MetricValues {
  private static final int MAX_DRIVER_VALUES = 20_000;

  private final Map<Long, Long> values = new HashMap<>();
  private final Map<Long, Long> totalsSeen = new HashMap<>();

  /** Returns nothing for a metric that nobody updated, which is how Spark reports most zeros. */
  public OptionalLong of(LoggedNode step, String metric) {
    Long value = values.get(step.metric(metric));
    return value == null || value < 0 ? OptionalLong.empty() : OptionalLong.of(value);
  }

  void setByDriver(long id, long value) {
    if (values.size() < MAX_DRIVER_VALUES) {
      values.put(id, value);
    }
  }

  /** Takes the stages in order. A sample runs the same nodes as its sort, and must not count. */
  void add(Stage stage) {
    boolean counts = stage.role() != StageRole.SAMPLE;
    for (Map.Entry<Long, Long> total : stage.metrics().entrySet()) {
      long before = totalsSeen.getOrDefault(total.getKey(), 0L);
      long added = Math.max(0, total.getValue() - before);
      totalsSeen.put(total.getKey(), before + added);
      if (counts) {
        values.put(total.getKey(), values.getOrDefault(total.getKey(), 0L) + added);
      }
    }
  }
}
