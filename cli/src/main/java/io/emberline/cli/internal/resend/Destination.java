package io.emberline.cli.internal.resend;

import io.emberline.cli.internal.exit.Failure;
import io.emberline.settings.internal.Settings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where events go. Each short one stands for settings of the listener. */
public final class Destination {
  private static final String TRANSPORT = "spark.openlineage.transport.";

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "An HTTP server, such as Marquez at http://localhost:5000.")
  private @Nullable String url;

  @Option(names = "--kafka", paramLabel = "HOST:PORT", description = "Kafka's bootstrap servers.")
  private @Nullable String kafka;

  @Option(names = "--topic", paramLabel = "NAME", description = "The Kafka topic.")
  private @Nullable String topic;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Give up when no event has got through for this long. Default: 10s.")
  private @Nullable String timeout;

  @Option(
      names = {"-c", "--conf"},
      paramLabel = "KEY=VALUE",
      description = "A spark.openlineage or spark.emberline setting, as for spark-submit.")
  private Map<String, String> conf = new LinkedHashMap<>();

  /** Whether any of these options was given. */
  public boolean isGiven() {
    return url != null || kafka != null || topic != null || timeout != null || !conf.isEmpty();
  }

  /** Whether the options themselves say where events go, and not a file or a variable. */
  boolean isNamed() {
    return url != null || kafka != null || conf.containsKey(TRANSPORT + "type");
  }

  /** The options, over openlineage.yml, over the environment. */
  public Settings settings(Map<String, String> environment) {
    if (url != null && kafka != null) {
      throw new Failure("give either --url or --kafka, not both");
    }
    Map<String, String> all = new HashMap<>(conf);
    if (url != null) {
      all.put(TRANSPORT + "type", "http");
      all.put(TRANSPORT + "url", url);
    }
    if (kafka != null) {
      all.put(TRANSPORT + "type", "kafka");
      all.put(TRANSPORT + "properties.bootstrap.servers", kafka);
    }
    if (topic != null) {
      all.put(TRANSPORT + "topicName", topic);
    }
    if (timeout != null) {
      all.put("spark.emberline.shutdown.timeout", timeout);
    }
    Settings settings = Settings.load(all, environment);
    // The listener's default is the console, which would empty a spool onto the screen.
    if (settings.text("transport.type").isEmpty()) {
      throw new Failure(
          "no destination; give --url, --kafka, or --conf "
              + TRANSPORT
              + "type=..., or set a transport in openlineage.yml");
    }
    return settings;
  }
}
