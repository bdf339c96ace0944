package io.emberline.agent.internal.stores.kafka;

import io.emberline.agent.spi.ConnectorContext;
import io.emberline.facets.Dataset;
import io.emberline.facets.SchemaField;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.StructType;

/** Names the topics of the cluster that a read's or write's options point to. */
final class Topics {
  private final Map<String, String> options;
  private final ConnectorContext context;
  private final String namespace;
  private final List<SchemaField> schema;

  Topics(Map<String, String> options, StructType schema, ConnectorContext context) {
    context.registerSecrets(options);
    this.options = options;
    this.context = context;
    this.schema = context.schema(schema);
    String server = options.getOrDefault("kafka.bootstrap.servers", "").split(",", 2)[0].trim();
    int protocolEnd = server.indexOf("://");
    namespace = "kafka://" + (protocolEnd < 0 ? server : server.substring(protocolEnd + 3));
  }

  Dataset named(String topic) {
    return context.dataset(namespace, topic).schema(schema).build();
  }

  /** Returns the topics that the options list; none for a pattern. */
  List<Dataset> subscribed() {
    Set<String> topics = new LinkedHashSet<>();
    for (String topic : options.getOrDefault("subscribe", "").split(",", -1)) {
      topics.add(topic.trim());
    }
    // The keys of {"topic": [0, 1]} are its only strings.
    String[] assigned = options.getOrDefault("assign", "").split("\"", -1);
    for (int i = 1; i < assigned.length; i += 2) {
      topics.add(assigned[i]);
    }
    topics.remove("");
    return topics.stream().map(this::named).collect(Collectors.toList());
  }
}
