package io.emberline.agent.internal.connectors.iceberg;

import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.settings.internal.Redactor;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the parts that Iceberg's scan and commit reports have in common. */
final class MetricResults {
  private static final Member VALUE = Member.method("value");
  private static final Member DURATION = Member.method("totalDuration");

  private MetricResults() {}

  static @Nullable Long count(@Nullable Object counter) {
    return counter == null ? null : VALUE.get(counter, Long.class);
  }

  static @Nullable Long millis(@Nullable Object timer) {
    return timer == null ? null : DURATION.get(timer, Duration.class).toMillis();
  }

  /** Users can add entries of their own, so it may hold a credential. */
  static Map<String, String> metadata(@Nullable Object entries) {
    Map<String, String> metadata = Scala.options(entries);
    metadata.keySet().removeIf(Redactor::isSecretKey);
    return metadata;
  }
}
