package io.emberline.agent.internal.guard.privacy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;

/** Follows the context's Hadoop settings, to which programs add the keys of their storage. */
public final class HadoopSecrets {
  private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Configuration hadoop;
  private final Secrets secrets;
  private final Map<String, String> seen = new HashMap<>();
  private int size;
  private long readNanos;

  public HadoopSecrets(Configuration hadoop, Secrets secrets) {
    this.hadoop = hadoop;
    this.secrets = secrets;
    secrets.follow(() -> List.of(changes()));
    secrets.learn(changes());
  }

  /** There are over a thousand, so a burst of small queries does not read them for each. */
  public void runStarted() {
    if (hadoop.size() != size || System.nanoTime() - readNanos > INTERVAL_NANOS) {
      secrets.learn(changes());
    }
  }

  private Map<String, String> changes() {
    size = hadoop.size();
    readNanos = System.nanoTime();
    Map<String, String> changes = new HashMap<>();
    for (Map.Entry<String, String> setting : hadoop) {
      if (!setting.getValue().equals(seen.put(setting.getKey(), setting.getValue()))) {
        changes.put(setting.getKey(), setting.getValue());
      }
    }
    return changes;
  }
}
