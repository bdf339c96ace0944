package io.emberline.agent.internal.connectors.kafka;

import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.Save;
import io.emberline.agent.internal.connectors.Scan;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Rdds;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Kafka topics, in batches and streams: one dataset a topic. */
public final class KafkaConnector implements Connector {
  private static final String PACKAGE = "org.apache.spark.sql.kafka010.";
  private static final Member SOURCE_OPTIONS = Member.field("sourceOptions");
  private static final Member OFFSET_RANGE = Member.method("offsetRange");
  private static final Member OFFSET_RANGES = Member.field("offsetRanges");
  private static final Member CONSUMER_OPTIONS = Member.field("executorKafkaParams");
  private static final Member TOPIC = Member.method("topic");

  private static boolean isKafka(Object connector) {
    return connector.getClass().getName().startsWith(PACKAGE);
  }

  @Override
  public @Nullable Source source(LogicalPlan leaf, Context context) {
    BaseRelation relation =
        leaf instanceof LogicalRelation ? ((LogicalRelation) leaf).relation() : null;
    return relation == null || !isKafka(relation)
        ? null
        : read(new Topics(Scala.options(SOURCE_OPTIONS.get(relation)), relation.schema(), context));
  }

  @Override
  public @Nullable Source readTable(V2Table table, Context context) {
    return isKafka(table.table())
        ? read(new Topics(table.options(), table.schema(), context))
        : null;
  }

  private static Source read(Topics topics) {
    List<Dataset> named = topics.subscribed();
    return named.isEmpty()
        ? Source.unnamed(scan -> measure(scan, topics))
        : Source.of(named, scan -> measure(scan, topics));
  }

  /** Each of Spark's partitions reads one topic. Offsets would overcount a compacted one. */
  private static List<Dataset> measure(Scan scan, Topics topics) {
    List<Dataset> subscribed = topics.subscribed();
    List<String> topicByPartition = subscribed.size() == 1 ? List.of() : topicsOf(scan.inputRdd());
    if (topicByPartition.isEmpty()) {
      return Measured.rows(subscribed, scan.rows());
    }
    Map<String, Long> rows = new TreeMap<>();
    topicByPartition.forEach(topic -> rows.put(topic, 0L));
    Map<Integer, Long> byPartition = scan.rowsByPartition();
    if (byPartition != null) {
      byPartition.forEach(
          (partition, count) -> rows.merge(topicByPartition.get(partition), count, Long::sum));
    }
    List<Dataset> measured = new ArrayList<>();
    rows.forEach(
        (topic, count) -> {
          OptionalLong own =
              rows.size() == 1
                  ? scan.rows()
                  : byPartition == null ? OptionalLong.empty() : OptionalLong.of(count);
          measured.add(topics.named(topic).withVolume(Volume.ofRows(own)));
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

  @Override
  public @Nullable List<Dataset> rdd(RDD<?> leaf, Context context) {
    if (!isKafka(leaf)) {
      return null;
    }
    Map<String, String> options = new HashMap<>();
    Scala.options(CONSUMER_OPTIONS.get(leaf))
        .forEach((key, value) -> options.put("kafka." + key, value));
    Topics topics = new Topics(options, new StructType(), context);
    return OFFSET_RANGES.list(leaf, Object.class).stream()
        .map(range -> TOPIC.get(range, String.class))
        .distinct()
        .map(topics::named)
        .collect(Collectors.toList());
  }

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    if (!(command instanceof SaveIntoDataSourceCommand)
        || !isKafka(((SaveIntoDataSourceCommand) command).dataSource())) {
      return null;
    }
    Save save = Save.of((SaveIntoDataSourceCommand) command, context);
    return save.to(written(save.options(), save.query(), context)).build();
  }

  @Override
  public @Nullable Sink writeTable(V2Table table, Context context) {
    LogicalPlan query = table.query();
    return isKafka(table.table()) && query != null
        ? Sink.counted(written(table.options(), query, context)).build()
        : null;
  }

  private static List<Dataset> written(
      Map<String, String> options, LogicalPlan query, Context context) {
    String topic = options.containsKey("topic") ? options.get("topic") : constantTopic(query);
    if (topic == null) {
      context.unknown("topics, chosen row by row, in", query);
      return List.of();
    }
    return List.of(new Topics(options, query.schema(), context).named(topic.trim()));
  }

  /** Follows the {@code topic} column down through projections, to a literal if it is one. */
  private static @Nullable String constantTopic(LogicalPlan query) {
    for (LogicalPlan node = query; node instanceof Project; node = ((Project) node).child()) {
      for (Expression column : Plans.expressions(node)) {
        if (column instanceof Alias && ((Alias) column).name().equalsIgnoreCase("topic")) {
          Expression value = ((Alias) column).child();
          return value instanceof Literal ? String.valueOf(((Literal) value).value()) : null;
        }
      }
    }
    return null;
  }
}
