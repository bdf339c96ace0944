package io.emberline.agent.internal.bus;

import com.google.auto.value.AutoValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The keys by which a session, or a Spark Connect client, gives its runs another owner. */
@AutoValue
public abstract class SessionSettings {
  private static final List<String> KEYS =
      List.of(
          "spark.openlineage.namespace",
          "spark.openlineage.appName",
          "spark.openlineage.context",
          "spark.openlineage.parentJobNamespace",
          "spark.openlineage.parentJobName",
          "spark.openlineage.parentRunId",
          "spark.openlineage.rootParentJobNamespace",
          "spark.openlineage.rootParentJobName",
          "spark.openlineage.rootParentRunId");

  /** The session's values by their full keys. */
  public abstract Map<String, String> values();

  /** Returns null if the session says nothing that its application does not. */
  static @Nullable SessionSettings of(SparkSession session, SparkConf application) {
    Map<String, String> set = session.sessionState().conf().settings();
    Map<String, String> values = new HashMap<>();
    boolean differs = false;
    for (String key : KEYS) {
      String value = set.get(key);
      if (value != null) {
        values.put(key, value);
        differs |= !value.equals(application.get(key, null));
      }
    }
    return differs ? new AutoValue_SessionSettings(values) : null;
  }
}
