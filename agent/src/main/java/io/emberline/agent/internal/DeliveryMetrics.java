package io.emberline.agent.internal;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import io.emberline.transports.internal.event.Counters;
import org.apache.spark.SparkContext;
import org.apache.spark.metrics.source.Source;

/** Shows the delivery's counters in Spark's metrics system, under {@code emberline}. */
final class DeliveryMetrics implements Source {
  private final MetricRegistry registry = new MetricRegistry();

  static void register(SparkContext spark, Counters counters) {
    DeliveryMetrics metrics = new DeliveryMetrics();
    metrics.registry.register("sent", (Gauge<Long>) counters::sent);
    metrics.registry.register("retried", (Gauge<Long>) counters::retried);
    metrics.registry.register("spooled", (Gauge<Long>) counters::spooled);
    metrics.registry.register("dropped", (Gauge<Long>) counters::dropped);
    spark.env().metricsSystem().registerSource(metrics);
  }

  @Override
  public String sourceName() {
    return "emberline";
  }

  @Override
  public MetricRegistry metricRegistry() {
    return registry;
  }
}
