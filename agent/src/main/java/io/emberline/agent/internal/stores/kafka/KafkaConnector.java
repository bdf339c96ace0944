package io.emberline.agent.internal.stores.kafka;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.ScanResult;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Rdds;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.Loss;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Kafka topics, in batches and streams: one dataset a topic. */
public final class KafkaConnector implements Connector {
  private static final String PACKAGE = "org.apache.spark.sql.kafka010.";
  private static final Accessor SOURCE_OPTIONS = Accessor.field("KafkaRelation.sourceOptions");
  private static final Accessor OFFSET_RANGE =
      Accessor.method("KafkaSourceRDDPartition|KafkaBatchInputPartition.offsetRange");
  private static final Accessor OFFSET_RANGES = Accessor.field("KafkaSourceRDD.offsetRanges");
  private static final Accessor CONSUMER_OPTIONS =
      Accessor.field("KafkaSourceRDD.executorKafkaParams");
  private static final Accessor TOPIC = Accessor.method("KafkaOffsetRange.topic");

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    if (!endpoint.className().startsWith(PACKAGE)) {
      return null;
    }
    if (endpoint.kind() == PlanEndpoint.Kind.RDD) {
      return ReadSource.of(behind(endpoint.connector(), context));
    }
    Map<String, String> options =
        endpoint.kind() == PlanEndpoint.Kind.RELATION
            ? Scala.options(SOURCE_OPTIONS.get(endpoint.connector()))
            : endpoint.options();
    Topics topics = new Topics(options, endpoint.schema(), context);
    List<Dataset> named = topics.subscribed();
    ReadSource.Meter meter = scan -> measure(scan, named, topics);
    return named.isEmpty() ? ReadSource.namedLater(meter) : ReadSource.of(named, meter);
  }

  @Override
  public @Nullable WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    LogicalPlan query = endpoint.query();
    if (!endpoint.className().startsWith(PACKAGE) || query == null) {
      return null;
    }
    String given = endpoint.options().get("topic");
    Set<String> names = given != null ? Set.of(given) : TopicColumn.valuesIn(query);
    if (names.isEmpty()) {
      context.unnamed(Loss.TOPIC_IN_EACH_ROW.of());
    }
    Topics topics = new Topics(endpoint.options(), query.schema(), context);
    return WriteTarget.counted(
            names.stream().map(String::trim).map(topics::named).collect(Collectors.toList()))
        .build();
  }

  /** Each of Spark's partitions reads one topic. Offsets would overcount a compacted one. */
  private static List<Dataset> measure(ScanResult scan, List<Dataset> subscribed, Topics topics) {
    List<String> topicByPartition = subscribed.size() == 1 ? List.of() : topicsOf(scan.rdd());
    if (topicByPartition.isEmpty()) {
      return scan.withRows(subscribed);
    }
    IntToLongFunction byPartition = scan.rowsByPartition();
    Map<String, Long> rows = new TreeMap<>();
    for (int i = 0; i < topicByPartition.size(); i++) {
      rows.merge(
          topicByPartition.get(i), byPartition == null ? 0 : byPartition.applyAsLong(i), Long::sum);
    }
    List<Dataset> measured = new ArrayList<>();
    rows.forEach(
        (topic, count) -> {
          OptionalLong share = byPartition == null ? OptionalLong.empty() : OptionalLong.of(count);
          measured.add(
              topics
                  .named(topic)
                  .withVolume(Volume.ofRows(rows.size() == 1 ? scan.rows() : share)));
        });
    return measured;
  }

  private static List<String> topicsOf(@Nullable RDD<?> input) {
    List<Object> partitions = new ArrayList<>();
    for (RDD<?> leaf :
        input == null ? List.<RDD<?>>of() : Rdds.leaves(List.of(input), rdd -> false)) {
      List<List<Object>> planned = Rdds.inputPartitions(leaf);
      if (planned != null) {
        planned.forEach(partitions::addAll);
      } else {
        partitions.addAll(Objects.requireNonNullElse(Rdds.partitions(leaf), List.of()));
      }
    }
    List<String> topics = new ArrayList<>();
    partitions.forEach(
        partition -> topics.add(TOPIC.get(OFFSET_RANGE.get(partition), String.class)));
    return topics;
  }

  private static List<Dataset> behind(Object rdd, ConnectorContext context) {
    Map<String, String> options = new HashMap<>();
    Scala.options(CONSUMER_OPTIONS.get(rdd))
        .forEach((key, value) -> options.put("kafka." + key, value));
    Topics topics = new Topics(options, new StructType(), context);
    return OFFSET_RANGES.list(rdd, Object.class).stream()
        .map(range -> TOPIC.get(range, String.class))
        .distinct()
        .map(topics::named)
        .collect(Collectors.toList());
  }
}
