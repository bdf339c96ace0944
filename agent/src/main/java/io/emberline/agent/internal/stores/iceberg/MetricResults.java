package io.emberline.agent.internal.stores.iceberg;

import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the parts that Iceberg's scan and commit reports have in common. */
final class MetricResults {
  private static final Accessor VALUE = Accessor.method("CounterResult.value");
  private static final Accessor DURATION = Accessor.method("TimerResult.totalDuration");

  private MetricResults() {}

  static String schemaUrl(String version, String name) {
    return "https://openlineage.io/spec/facets/" + version + "/" + name + ".json#/$defs/" + name;
  }

  static @Nullable Long count(@Nullable Object counter) {
    return counter == null ? null : VALUE.get(counter, Long.class);
  }

  static @Nullable Long millis(@Nullable Object timer) {
    return timer == null ? null : DURATION.get(timer, Duration.class).toMillis();
  }

  /** Users can add entries of their own, so it may hold a credential. */
  static Map<String, String> metadata(@Nullable Object entries, ConnectorContext context) {
    Map<String, String> metadata = Scala.options(entries);
    metadata.keySet().removeIf(context::isSecret);
    return metadata;
  }
}
