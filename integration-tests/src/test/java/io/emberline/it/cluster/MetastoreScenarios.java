package io.emberline.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables of a Hive metastore that is reached over Thrift. */
@ExtendWith(Servers.class)
class MetastoreScenarios {
  private static final String ORDERS = "SELECT id, id % 3 shop FROM range(0, 90, 1, 2)";

  private final String hive;
  @RegisterExtension final SparkApp spark;

  MetastoreScenarios(ThriftMetastore metastore) {
    hive = "hive://localhost:" + metastore.port;
    spark =
        SparkApp.with(
            "spark.sql.catalogImplementation", "hive",
            "spark.hadoop.hive.metastore.uris", "thrift://localhost:" + metastore.port,
            "spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict",
            "spark.hadoop.iceberg.engine.hive.lock-enabled", "false",
            "spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog",
            "spark.sql.catalog.ice.type", "hive");
  }

  @AfterAll
  static void stopSpark() {
    SparkApp.stopRunning();
  }

  /** Makes a database at a place that only the metastore knows, and returns that place. */
  private String database(String name) {
    spark.sql("CREATE DATABASE " + name + " LOCATION '" + spark.path(name) + "'");
    return spark.path(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"USING parquet", "STORED AS parquet", "STORED AS textfile"})
  void tableIsCreatedAndRead(String format) {
    String db = format.replace(' ', '_').toLowerCase();
    String path = database(db) + "/orders";
    String table = db + ".orders";

    Run created =
        spark
            .watch(
                () ->
                    spark.sql(
                        "CREATE TABLE "
                            + table
                            + " "
                            + format
                            + " PARTITIONED BY (shop) AS "
                            + ORDERS))
            .only();
    Run read =
        spark
            .watch(() -> spark.sql("SELECT * FROM " + table + " WHERE shop = 1").collectAsList())
            .only();

    assertThat(created.writes()).isEqualTo(Map.of(path, Figures.onDisk(path, 90)));
    assertThat(Run.symlink(created.output(path))).isEqualTo(hive + " " + table);
    assertThat(read.reads()).isEqualTo(Map.of(path, Figures.onDisk(path + "/shop=1", 30)));
    assertThat(Run.symlink(read.input(path))).isEqualTo(hive + " " + table);
  }

  @Test
  void tableIsAlteredAndDropped() {
    String path = database("shop") + "/orders";
    spark.sql("CREATE TABLE shop.orders STORED AS parquet AS " + ORDERS);

    Run altered =
        spark.watch(() -> spark.sql("ALTER TABLE shop.orders ADD COLUMNS (note string)")).only();
    Run dropped = spark.watch(() -> spark.sql("DROP TABLE shop.orders")).only();

    assertThat(altered.lifecycle(path)).isEqualTo("ALTER");
    assertThat(dropped.lifecycle(path)).isEqualTo("DROP");
    assertThat(Run.symlink(dropped.output(path))).isEqualTo(hive + " shop.orders");
  }

  @Test
  void icebergTable() {
    String path = database("lake") + "/orders";

    Run created =
        spark
            .watch(() -> spark.sql("CREATE TABLE ice.lake.orders USING iceberg AS " + ORDERS))
            .only();

    assertThat(created.writes()).isEqualTo(Map.of(path, Figures.onDisk(path + "/data")));
    assertThat(Run.symlink(created.output(path))).isEqualTo(hive + " lake.orders");
  }
}
