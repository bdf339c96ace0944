package io.emberline.it.tables;

import static io.emberline.it.harness.Figures.onDisk;
import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables in a real Hive metastore, and the statements that change them. */
class HiveTablesIT {
  @RegisterExtension
  static SparkApp spark =
      SparkApp.with(
          "spark.sql.catalogImplementation", "hive",
          "spark.hadoop.javax.jdo.option.ConnectionURL", "jdbc:derby:memory:tables;create=true",
          "spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict",
          "spark.hadoop.hive.stats.autogather", "false",
          // Only the agent reads this key; Hive's own would make it dial the address.
          "spark.sql.hive.metastore.uris",
              "thrift://metastore.invalid:9083,thrift://other.invalid:9083");

  private String source;

  @BeforeEach
  void writeSource() {
    source = spark.parquet("source", spark.orders());
    spark.read(source).createOrReplaceTempView("source");
  }

  private static Run run(String statement) {
    return spark.watch(() -> spark.sql(statement)).only();
  }

  @Test
  void createAsSelectInATextSerde() {
    String statement = "CREATE TABLE as_text STORED AS TEXTFILE AS SELECT id, region FROM source";

    Run run = run(statement);

    String table = spark.tablePath("as_text");
    assertThat(run.reads()).isEqualTo(Map.of(source, onDisk(source)));
    assertThat(run.writes()).isEqualTo(Map.of(table, onDisk(table, 1000)));
    assertThat(run.lifecycle(table)).isEqualTo("CREATE");
    assertThat(run.jobFacet("sql").get("query").asText()).isEqualTo(statement);
    assertThat(run.output(table).at("/facets/symlinks/identifiers").toString())
        .isEqualTo(
            "[{\"namespace\":\"hive://metastore.invalid:9083\",\"name\":\"default.as_text\",\"type\":\"TABLE\"}]");
    assertThat(run.output(table).at("/facets/catalog/framework").asText()).isEqualTo("hive");
  }

  @Test
  void partitionedSerdeTableIsReadByTheChosenPartitions() {
    spark.sql(
        "CREATE TABLE parted (amount BIGINT) STORED AS SEQUENCEFILE PARTITIONED BY (place STRING)");
    String table = spark.tablePath("parted");

    Run inserted = run("INSERT INTO parted SELECT profit, region FROM source");
    Run read =
        spark
            .watch(
                () ->
                    spark
                        .sql(
                            "SELECT amount FROM parted WHERE place = 'r1' UNION ALL SELECT amount FROM parted WHERE place = 'r2'")
                        .collectAsList())
            .only();

    assertThat(inserted.writes()).isEqualTo(Map.of(table, onDisk(table, 1000)));
    assertThat(inserted.directSources(table, "place")).containsExactly("source.region");
    assertThat(read.reads())
        .isEqualTo(
            Map.of(table, onDisk(table + "/place=r1", 250).plus(onDisk(table + "/place=r2", 250))));
  }

  @Test
  void multiInsertCountsEachTable() {
    spark.sql("CREATE TABLE few (id BIGINT) USING parquet");
    spark.sql("CREATE TABLE every (id BIGINT) STORED AS PARQUET");

    Map<String, Figures> writes = new HashMap<>();
    spark
        .watch(
            () ->
                spark.sql(
                    "FROM source INSERT INTO few SELECT id WHERE id < 100 INSERT INTO every SELECT profit"))
        .actions()
        .forEach(run -> writes.putAll(run.writes()));

    assertThat(writes)
        .isEqualTo(
            Map.of(
                spark.tablePath("few"),
                onDisk(spark.tablePath("few")),
                spark.tablePath("every"),
                onDisk(spark.tablePath("every"))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DIRECTORY '%s' USING csv",
        "DIRECTORY '%s' STORED AS TEXTFILE",
        "LOCAL DIRECTORY '%s' STORED AS TEXTFILE"
      })
  void insertOverwriteDirectory(String target) {
    String out = spark.path("out");

    Run run = run("INSERT OVERWRITE " + String.format(target, out) + " SELECT profit FROM source");

    assertThat(run.writes()).isEqualTo(Map.of(out, onDisk(out, 1000)));
    assertThat(run.directSources(out, "profit")).containsExactly("source.profit");
  }

  @Test
  void loadDataLinksFilesToTheTable() {
    spark.orders().select("region").write().text(spark.path("text"));
    spark.sql("CREATE TABLE loaded (region STRING) STORED AS TEXTFILE");

    Run run = run("LOAD DATA LOCAL INPATH '" + spark.path("text") + "' INTO TABLE loaded");

    assertThat(run.reads()).containsOnlyKeys(spark.path("text"));
    assertThat(run.writes()).containsOnlyKeys(spark.tablePath("loaded"));
  }

  @Test
  void statementsChangeTheLifecycle() {
    String first = spark.tablePath("first");
    String second = spark.tablePath("second");

    assertThat(
            run("CREATE TABLE first (id BIGINT, day INT) USING parquet PARTITIONED BY (day)")
                .lifecycle(first))
        .isEqualTo("CREATE");
    assertThat(run("CREATE TABLE alike LIKE first").lifecycle(spark.tablePath("alike")))
        .isEqualTo("CREATE");
    assertThat(run("ALTER TABLE first ADD PARTITION (day = 1)").lifecycle(first))
        .isEqualTo("ALTER");
    assertThat(
            run("ALTER TABLE first ADD COLUMNS (note STRING)")
                .output(first)
                .at("/facets/schema")
                .findValuesAsText("name"))
        .contains("note");
    assertThat(run("TRUNCATE TABLE first").lifecycle(first)).isEqualTo("TRUNCATE");
    assertThat(
            run("ALTER TABLE first RENAME TO second")
                .output(second)
                .at("/facets/lifecycleStateChange/previousIdentifier/name")
                .asText())
        .isEqualTo(first);
    assertThat(run("DROP TABLE second").lifecycle(second)).isEqualTo("DROP");
  }

  @Test
  void droppedExternalTableIsNamedByWhereItReallyWas() {
    spark.sql("CREATE TABLE outside USING parquet LOCATION '" + source + "'");

    assertThat(run("DROP TABLE outside").writes()).containsOnlyKeys(source);
  }

  @Test
  void viewLeadsToItsTablesAndLendsNoSql() {
    spark.sql("CREATE VIEW gains AS SELECT profit gain FROM parquet.`" + source + "`");

    Run run =
        spark.watch(() -> spark.session().table("gains").write().parquet(spark.path("out"))).only();

    assertThat(run.reads()).isEqualTo(Map.of(source, onDisk(source)));
    assertThat(run.jobFacet("sql").isMissingNode()).isTrue();
  }
}
