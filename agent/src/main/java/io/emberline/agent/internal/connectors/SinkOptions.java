package io.emberline.agent.internal.connectors;

import com.google.auto.value.AutoValue;
import java.util.Map;

/** The options given to {@code writeStream}, which the query's plan does not hold. */
@AutoValue
public abstract class SinkOptions {
  public abstract Map<String, String> values();

  public static SinkOptions of(Map<String, String> values) {
    return new AutoValue_SinkOptions(values);
  }
}
