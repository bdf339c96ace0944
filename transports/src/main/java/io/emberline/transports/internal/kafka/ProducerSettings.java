package io.emberline.transports.internal.kafka;

import io.emberline.settings.internal.Settings;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** The user's producer properties, with defaults that lose nothing and keep the order. */
final class ProducerSettings {
  private static final String STRINGS = "org.apache.kafka.common.serialization.StringSerializer";

  private ProducerSettings() {}

  static Map<String, Object> of(Settings properties, Set<?> knownNames) {
    Map<String, Object> config = new HashMap<>();
    for (Map.Entry<String, String> property : properties.map("").entrySet()) {
      String lower = property.getKey().toLowerCase(Locale.ROOT);
      config.put(knownNames.contains(lower) ? lower : property.getKey(), property.getValue());
    }
    config.put("bootstrap.servers", servers(properties));
    config.putIfAbsent("key.serializer", STRINGS);
    config.putIfAbsent("value.serializer", STRINGS);
    config.putIfAbsent("acks", "all");
    // The client rejects idempotence beside settings that rule it out.
    boolean possible =
        String.valueOf(config.get("acks")).matches("(?i)all|-1")
            && !"0".equals(config.get("retries"))
            && properties
                .text("max.in.flight.requests.per.connection")
                .orElse("1")
                .matches("[1-5]");
    config.putIfAbsent("enable.idempotence", String.valueOf(possible));
    if (!Boolean.parseBoolean(String.valueOf(config.get("enable.idempotence")))) {
      config.putIfAbsent("max.in.flight.requests.per.connection", "1");
    }
    config.putIfAbsent(
        "client.id", "emberline-" + Integer.toHexString(ThreadLocalRandom.current().nextInt()));
    config.putIfAbsent("max.block.ms", "5000");
    // The client warns of each failed connection.
    config.putIfAbsent("reconnect.backoff.ms", "500");
    config.putIfAbsent("reconnect.backoff.max.ms", "5000");
    return config;
  }

  static String servers(Settings properties) {
    return String.join(",", properties.list("bootstrap.servers"));
  }
}
