package io.emberline.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.util.Map;
import net.snowflake.spark.snowflake.DefaultSource;
import net.snowflake.spark.snowflake.Parameters;
import net.snowflake.spark.snowflake.SnowflakeRelation;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Option;

/**
 * The Snowflake connector's own relation, provider and parameters. Only the methods that would call
 * the service are replaced.
 */
@Tag("short")
class SnowflakeScenarios {
  private static final String PASSWORD = "maple-9-lantern";
  private static final Map<String, String> CONNECTION =
      Map.of(
          "sfURL", "localhost",
          "sfUser", "job",
          "sfPassword", PASSWORD,
          "sfDatabase", "SHOP",
          "sfSchema", "SALES");

  @RegisterExtension final SparkApp spark = SparkApp.with();

  public static final class OfflineSource extends DefaultSource {
    @Override
    public BaseRelation createRelation(
        SQLContext sql, scala.collection.immutable.Map<String, String> options) {
      Option<StructType> schema = Option.apply(StructType.fromDDL("ID long, PROFIT long"));
      return new SnowflakeRelation(null, Parameters.mergeParameters(options), schema, sql) {
        @Override
        public RDD<Row> buildScan(String[] columns, Filter[] filters) {
          if (options.contains("refuse")) {
            throw new IllegalStateException("no entry with " + PASSWORD);
          }
          return sql.range(7).selectExpr("id ID", "id * 2 PROFIT").selectExpr(columns).rdd();
        }

        @Override
        public void insert(Dataset<Row> rows, boolean overwrite) {
          rows.rdd().count();
        }
      };
    }

    @Override
    public BaseRelation createRelation(
        SQLContext sql,
        SaveMode mode,
        scala.collection.immutable.Map<String, String> options,
        Dataset<Row> rows) {
      rows.rdd().count();
      return createRelation(sql, options);
    }
  }

  private Dataset<Row> load(Map<String, String> options) {
    return spark
        .session()
        .read()
        .format(OfflineSource.class.getName())
        .options(CONNECTION)
        .options(options)
        .load();
  }

  private Run copy(String key, String value) {
    return spark.watch(() -> load(Map.of(key, value)).write().parquet(spark.path("out"))).only();
  }

  @ParameterizedTest
  @CsvSource({
    "ORDERS, SHOP.SALES.ORDERS",
    "RAW.ORDERS, SHOP.RAW.ORDERS",
    "A.\"b\".\"My orders\", A.b.My orders"
  })
  void tableIsRead(String table, String name) {
    Run run = copy("dbtable", table);

    assertThat(run.reads()).isEqualTo(Map.of(name, Figures.rowsOnly(7)));
    assertThat(run.input(name).get("namespace").asText())
        .isEqualTo("snowflake://localhost.us-west-1.aws");
    assertThat(run.directSources(spark.path("out"), "PROFIT")).containsExactly(name + ".PROFIT");
  }

  @ParameterizedTest
  @CsvSource({"query, %s;", "dbtable, (%s)"})
  void queryLeadsToItsTables(String key, String form) {
    String query =
        "SELECT o.id, c.margin AS profit FROM ORDERS o JOIN CRM.CUSTOMERS c ON o.c = c.id";

    Run run = copy(key, String.format(form, query));

    assertThat(run.reads()).containsOnlyKeys("SHOP.SALES.ORDERS", "SHOP.CRM.CUSTOMERS");
    assertThat(run.directSources(spark.path("out"), "PROFIT"))
        .containsExactly("SHOP.CRM.CUSTOMERS.MARGIN");
  }

  @Test
  void tableIsSavedAndInsertedInto() {
    String source = spark.parquet("source", spark.orders().select("id", "profit"));
    load(Map.of("dbtable", "TOTALS")).createOrReplaceTempView("totals");

    Runs saved =
        spark.watch(
            () ->
                spark
                    .read(source)
                    .write()
                    .format(OfflineSource.class.getName())
                    .options(CONNECTION)
                    .option("dbtable", "TOTALS")
                    .mode("overwrite")
                    .save());
    Runs inserted = spark.watch(() -> spark.read(source).write().insertInto("totals"));

    for (Run run : new Run[] {saved.only(), inserted.only()}) {
      assertThat(run.reads()).containsOnlyKeys(source);
      assertThat(run.writes()).isEqualTo(Map.of("SHOP.SALES.TOTALS", Figures.NONE));
    }
    assertThat(saved.only().lifecycle("SHOP.SALES.TOTALS")).isEqualTo("OVERWRITE");
    assertThat(saved.only().directSources("SHOP.SALES.TOTALS", "profit"))
        .containsExactly("source.profit");
    assertThat(saved.text() + inserted.text()).doesNotContain(PASSWORD);
  }

  @Test
  void passwordInAnErrorIsMasked() {
    Runs runs =
        spark.watchFailing(
            () ->
                load(Map.of("dbtable", "ORDERS", "refuse", "")).write().parquet(spark.path("out")));

    assertThat(runs.text()).contains("no entry with ***").doesNotContain(PASSWORD);
  }
}
