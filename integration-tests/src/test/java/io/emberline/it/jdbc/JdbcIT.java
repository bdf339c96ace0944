package io.emberline.it.jdbc;

import static io.emberline.it.harness.Figures.onDisk;
import static io.emberline.it.harness.Figures.rowsOnly;
import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.columns.Lineage;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names and row counts, against what an embedded database holds. */
@Tag("smoke")
class JdbcIT {
  private static final String SECRET = "hunter2-s3cret";
  private static final String URL = "jdbc:h2:mem:shop;PASSWORD=" + SECRET;

  @RegisterExtension static SparkApp spark = SparkApp.with();

  /** The database lives as long as this connection. */
  private static Connection database;

  private static String source;

  @BeforeAll
  static void fillDatabase() throws SQLException {
    database = DriverManager.getConnection(URL);
    execute("create table orders as select x id, mod(x, 10) customer from system_range(1, 100)");
    execute("create table customers as select x id, 'n' || x name from system_range(0, 9)");
    source = spark.parquet("source", spark.orders().selectExpr("id ID", "profit PROFIT"));
    spark
        .session()
        .conf()
        .set(
            "spark.sql.catalog.shop",
            "org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog");
    spark.session().conf().set("spark.sql.catalog.shop.url", URL);
    spark.session().conf().set("spark.sql.catalog.shop.driver", "org.h2.Driver");
  }

  @AfterAll
  static void dropDatabase() throws SQLException {
    database.close();
  }

  @Test
  void savesInEveryMode() throws SQLException {
    Run created = watch(() -> saving("saved").save());
    Run appended = watch(() -> saving("saved").option("numPartitions", 1).mode("append").save());
    assertThat(count("saved")).isEqualTo(2000);
    Runs ignored = spark.watch(() -> saving("saved").mode("ignore").save());
    Run replaced = watch(() -> saving("saved").mode("overwrite").save());

    for (Run run : List.of(created, appended, replaced)) {
      assertThat(run.reads()).isEqualTo(Map.of(source, onDisk(source)));
      assertThat(run.writes()).isEqualTo(Map.of("saved", rowsOnly(count("saved"))));
      assertThat(new Lineage(run, "saved").of("PROFIT")).containsExactly("source.PROFIT:IDENTITY");
    }
    assertThat(ignored.actions()).isEmpty();
    assertThat(Stream.of(created, appended, replaced).map(run -> run.lifecycle("saved")))
        .containsExactly("CREATE", null, "OVERWRITE");
    assertThat(created.output("saved").get("namespace").asText()).isEqualTo("h2:mem:shop");
    assertThat(created.jobName()).isEqualTo("test_app.execute_save_into_data_source_command.saved");
  }

  @Test
  void aFailedWriteClaimsNoRowsAndHidesThePassword() {
    Runs runs =
        spark.watchFailing(
            () -> saving("lost").option("url", "jdbc:unknown:db?pwd=" + SECRET).save());

    assertThat(runs.only("FAIL").writes()).isEqualTo(Map.of("lost", Figures.NONE));
    assertThat(runs.text()).doesNotContain(SECRET);
  }

  @Test
  void countsTheRowsThatThePartitionsReturnedAfterPushedFilters() {
    Dataset<Row> few =
        loading("dbtable", "orders")
            .options(
                Map.of(
                    "partitionColumn", "ID",
                    "lowerBound", "0",
                    "upperBound", "100",
                    "numPartitions", "3"))
            .load()
            .filter("id <= 60");

    assertThat(copy(few).reads()).isEqualTo(Map.of("orders", rowsOnly(60)));
  }

  @Test
  void aQueryNamesItsTablesAndColumnsButCreditsItsRowsToNone() {
    String query =
        "select c.name who, sum(o.id) total from orders o join customers c on c.id = o.customer"
            + " group by c.name";

    Run run = copy(loading("query", query).load().selectExpr("who", "total + 1 v"));

    assertThat(run.reads()).isEqualTo(Map.of("orders", Figures.NONE, "customers", Figures.NONE));
    Lineage lineage = new Lineage(run, spark.path("out"));
    assertThat(lineage.of("v")).containsExactly("orders.ID:AGGREGATION");
    assertThat(lineage.ofDataset())
        .containsExactly("customers.ID:JOIN", "customers.NAME:GROUP_BY", "orders.CUSTOMER:JOIN");
    assertThat(run.input("customers").at("/facets/schema").findValuesAsText("name"))
        .containsExactly("NAME");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "(select * from orders where id < 6) few |",
        "few | with few as (select * from orders where id < 6)"
      })
  void aQueryOfOneTableHasItsRows(String table, String prefix) {
    Run run =
        copy(loading("dbtable", table).option("prepareQuery", prefix == null ? "" : prefix).load());

    assertThat(run.reads()).isEqualTo(Map.of("orders", rowsOnly(5)));
    assertThat(run.directSources(spark.path("out"), "CUSTOMER")).containsExactly("orders.CUSTOMER");
  }

  @Test
  void sqlThatCannotBeParsedGivesAnErrorAndNoDataset() {
    String query = "select id from orders use index () where id between symmetric 3 and 1";

    Run run = spark.watch(() -> loading("query", query).load().collect()).only("COMPLETE");

    assertThat(run.reads()).isEmpty();
    assertThat(run.problems())
        .containsExactly(
            "Cannot name the tables of a database's query: the parser does not know its syntax");
  }

  @Test
  void anRddOfAFrameReadsItsTable() {
    Dataset<Row> orders = loading("query", "select id from orders").load();

    assertThat(watch(() -> orders.javaRDD().count()).reads())
        .isEqualTo(Map.of("orders", rowsOnly(100)));
  }

  @Test
  void aTableUsingJdbcIsTheDatabasesTable() throws SQLException {
    String create =
        String.format(
            "create table linked using jdbc options (url '%s', dbtable 'remote')"
                + " as select * from parquet.`%s`",
            URL, source);

    Run created = watch(() -> spark.sql(create));
    assertThat(created.reads()).isEqualTo(Map.of(source, onDisk(source)));
    assertThat(created.writes()).isEqualTo(Map.of("remote", rowsOnly(count("remote"))));
    Run inserted =
        watch(() -> spark.sql("insert into linked select profit, id from linked where id < 7"));

    assertThat(inserted.reads()).isEqualTo(Map.of("remote", rowsOnly(7)));
    assertThat(inserted.writes()).isEqualTo(Map.of("remote", rowsOnly(count("remote") - 1000)));
    assertThat(inserted.directSources("remote", "ID")).containsExactly("remote.PROFIT");
  }

  @Test
  void theCatalogCreatesInsertsAndDrops() throws SQLException {
    String copy = "PUBLIC.COPY";
    String few = " select ID from shop.PUBLIC.ORDERS where ID < 9";

    Run created = watch(() -> spark.sql("create table shop.PUBLIC.COPY as" + few));
    Run inserted = watch(() -> spark.sql("insert into shop.PUBLIC.COPY" + few));
    assertThat(count(copy)).isEqualTo(16);
    Run dropped = watch(() -> spark.sql("drop table shop.PUBLIC.COPY"));

    for (Run run : List.of(created, inserted)) {
      assertThat(run.reads()).isEqualTo(Map.of("PUBLIC.ORDERS", rowsOnly(8)));
      assertThat(run.writes()).isEqualTo(Map.of(copy, rowsOnly(8)));
      assertThat(run.directSources(copy, "ID")).containsExactly("PUBLIC.ORDERS.ID");
    }
    assertThat(inserted.output(copy).at("/facets/catalog/name").asText()).isEqualTo("shop");
    assertThat(dropped.writes()).isEqualTo(Map.of(copy, Figures.NONE));
    assertThat(List.of(created.lifecycle(copy), dropped.lifecycle(copy)))
        .containsExactly("CREATE", "DROP");
  }

  @Test
  void aJoinThatTheDatabaseRunsIsCreditedToNeitherTable() {
    spark.set("spark.sql.optimizer.datasourceV2JoinPushdown", true);
    Dataset<Row> joined =
        spark
            .session()
            .read()
            .option("pushDownJoin", true)
            .table("shop.PUBLIC.CUSTOMERS")
            .as("c")
            .join(
                spark.session().read().option("pushDownJoin", true).table("shop.PUBLIC.ORDERS"),
                org.apache.spark.sql.functions.expr("c.ID = CUSTOMER"))
            .select("NAME");
    boolean isPushed = joined.queryExecution().executedPlan().toString().contains("PushedJoins");

    assertThat(copy(joined).reads())
        .isEqualTo(
            Map.of(
                "PUBLIC.CUSTOMERS", isPushed ? Figures.NONE : rowsOnly(10),
                "PUBLIC.ORDERS", isPushed ? Figures.NONE : rowsOnly(100)));
  }

  private static Run watch(SparkApp.Work work) {
    Runs runs = spark.watch(work);
    assertThat(runs.text()).doesNotContain(SECRET);
    return runs.only();
  }

  private static Run copy(Dataset<Row> frame) {
    return watch(() -> frame.write().parquet(spark.path("out")));
  }

  private static DataFrameReader loading(String key, String value) {
    return spark.session().read().format("jdbc").option("url", URL).option(key, value);
  }

  private static DataFrameWriter<Row> saving(String table) {
    return spark.read(source).write().format("jdbc").option("url", URL).option("dbtable", table);
  }

  private static void execute(String statement) throws SQLException {
    database.createStatement().execute(statement);
  }

  private static long count(String table) throws SQLException {
    try (ResultSet rows =
        database.createStatement().executeQuery("select count(*) from " + table)) {
      rows.next();
      return rows.getLong(1);
    }
  }
}
