package io.emberline.examples;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** Streams orders from Kafka into a table: five micro-batches, one run, with running totals. */
public final class KafkaToTable {
  private KafkaToTable() {}

  public static void main(String[] args) throws Exception {
    Path folder = LocalSpark.newFolder();
    try (LocalKafka kafka = LocalKafka.start(folder, "orders");
        SparkSession spark =
            LocalSpark.builder("Order Feed", folder)
                .config("spark.emberline.streaming.interval", "1s")
                .getOrCreate()) {
      spark
          .range(5_000)
          .selectExpr(
              "string(id) AS key", "to_json(named_struct('id', id, 'total', id % 90)) AS value")
          .write()
          .format("kafka")
          .option("kafka.bootstrap.servers", kafka.address())
          .option("topic", "orders")
          .save();

      spark
          .readStream()
          .format("kafka")
          .option("kafka.bootstrap.servers", kafka.address())
          .option("subscribe", "orders")
          .option("startingOffsets", "earliest")
          .option("maxOffsetsPerTrigger", 1_001)
          .load()
          .selectExpr("from_json(string(value), 'id BIGINT, total INT') AS parsed")
          .select("parsed.*")
          .filter("total >= 45")
          .writeStream()
          .queryName("large orders")
          .option("checkpointLocation", folder.resolve("checkpoint").toString())
          .trigger(Trigger.AvailableNow())
          .toTable("large_orders")
          .awaitTermination();
    }
  }
}
