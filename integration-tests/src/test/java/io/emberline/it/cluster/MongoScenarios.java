package io.emberline.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoCollection;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** MongoDB's connector on a real server. Figures are held against the server's own counts. */
@ExtendWith(Servers.class)
class MongoScenarios {
  private final MongoServer mongo;
  private final String shop;
  @RegisterExtension final SparkApp spark;

  MongoScenarios(MongoServer mongo) {
    this.mongo = mongo;
    shop = "mongodb://" + mongo.address + "/shop";
    spark =
        SparkApp.with(
            "spark.mongodb.read.connection.uri", mongo.uri("shop.orders"),
            "spark.mongodb.write.connection.uri", mongo.uri("elsewhere"));
  }

  @AfterAll
  static void stopSpark() {
    SparkApp.stopRunning();
  }

  private MongoCollection<Document> collection(String name) {
    return mongo.client.getDatabase("shop").getCollection(name);
  }

  @Test
  void batchIsWrittenAndRead() {
    String source = spark.parquet("source", spark.orders());
    String out = spark.path("out");

    Runs writes =
        spark.watch(
            () ->
                spark
                    .read(source)
                    .write()
                    .format("mongodb")
                    .mode("overwrite")
                    .options(Map.of("database", "shop", "collection", "orders"))
                    .save());
    Runs reads =
        spark.watch(
            () ->
                spark
                    .session()
                    .read()
                    .format("mongodb")
                    .load()
                    .filter("id < 30")
                    .write()
                    .parquet(out));

    Run write = writes.only();
    assertThat(write.writes())
        .isEqualTo(Map.of("orders", Figures.rowsOnly(collection("orders").countDocuments())));
    assertThat(write.output("orders").get("namespace").asText()).isEqualTo(shop);
    assertThat(write.lifecycle("orders")).isEqualTo("OVERWRITE");
    assertThat(write.directSources("orders", "profit")).containsExactly("source.profit");
    Run read = reads.only();
    assertThat(read.reads()).isEqualTo(Map.of("orders", Figures.rowsOnly(30)));
    assertThat(read.input("orders").get("namespace").asText()).isEqualTo(shop);
    assertThat(read.directSources(out, "profit")).containsExactly("orders.profit");
    assertThat(writes.text() + reads.text()).doesNotContain(MongoServer.PASSWORD);
  }

  @Test
  void streamCopiesChanges() {
    mongo.client.getDatabase("shop").createCollection("clicks");
    Dataset<Row> changes =
        spark
            .session()
            .readStream()
            .format("mongodb")
            .schema("page int")
            .option("collection", "clicks")
            .option("change.stream.publish.full.document.only", true)
            .option("change.stream.startup.mode", "timestamp")
            .option(
                "change.stream.startup.mode.timestamp.start.at.operation.time",
                System.currentTimeMillis() / 1000 - 1)
            .load();
    collection("clicks").insertMany(List.of(new Document("page", 1), new Document("page", 2)));

    Runs runs =
        spark.watch(
            () -> {
              StreamingQuery query =
                  changes
                      .writeStream()
                      .format("mongodb")
                      .option("spark.mongodb.connection.uri", mongo.uri("shop.pages"))
                      .option("checkpointLocation", spark.path("checkpoint"))
                      .start();
              await().atMost(Daemon.PATIENCE).until(() -> rowsIn(query) == 2 || !query.isActive());
              query.stop();
            });

    Run run = runs.only();
    assertThat(collection("pages").countDocuments()).isEqualTo(2);
    assertThat(run.reads()).isEqualTo(Map.of("clicks", Figures.rowsOnly(2)));
    assertThat(run.writes()).isEqualTo(Map.of("pages", Figures.rowsOnly(2)));
    assertThat(run.ending().findValuesAsText("namespace")).contains(shop);
    assertThat(run.directSources("pages", "page")).containsExactly("clicks.page");
    assertThat(runs.text()).doesNotContain(MongoServer.PASSWORD);
  }

  private static long rowsIn(StreamingQuery query) {
    return List.of(query.recentProgress()).stream().mapToLong(batch -> batch.numInputRows()).sum();
  }

  @Test
  void refusedPasswordStaysOut() {
    String uri = mongo.uri("shop.denied").replace(MongoServer.PASSWORD, "wrong%40guess");

    Runs runs =
        spark.watchFailing(
            () ->
                spark
                    .orders()
                    .write()
                    .format("mongodb")
                    .mode("append")
                    .option("connection.uri", uri)
                    .save());

    assertThat(runs.only("FAIL").writes()).isEqualTo(Map.of("denied", Figures.NONE));
    assertThat(runs.text()).doesNotContain("guess");
  }
}
