package io.emberline.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.spark.bigquery.repackaged.io.openlineage.spark.shade.client.OpenLineage;
import com.google.cloud.spark.bigquery.repackaged.io.openlineage.spark.shade.client.utils.DatasetIdentifier;
import com.google.cloud.spark.bigquery.repackaged.io.openlineage.spark.shade.extension.v1.LineageRelation;
import com.google.cloud.spark.bigquery.repackaged.io.openlineage.spark.shade.extension.v1.LineageRelationProvider;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import io.emberline.it.tables.MapCatalog;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A connector that names its own datasets through {@code spark-extension-interfaces}. It uses the
 * relocated copy that the BigQuery connector ships.
 */
@Tag("short")
class ExtensionScenarios {
  @RegisterExtension final SparkApp spark = SparkApp.with();

  private static final class Ledger extends BaseRelation implements TableScan, LineageRelation {
    private final SQLContext sql;

    Ledger(SQLContext sql) {
      this.sql = sql;
    }

    @Override
    public SQLContext sqlContext() {
      return sql;
    }

    @Override
    public StructType schema() {
      return StructType.fromDDL("id long");
    }

    @Override
    public RDD<Row> buildScan() {
      return sql.range(7).rdd();
    }

    @Override
    public DatasetIdentifier getLineageDatasetIdentifier(String event, OpenLineage lineage) {
      return new DatasetIdentifier("entries", "ledger://main")
          .withSymlink("books.entries", "catalog://main", DatasetIdentifier.SymlinkType.TABLE);
    }
  }

  public static final class LedgerProvider
      implements CreatableRelationProvider, LineageRelationProvider {
    @Override
    public BaseRelation createRelation(
        SQLContext sql,
        SaveMode mode,
        scala.collection.immutable.Map<String, String> options,
        Dataset<Row> rows) {
      rows.rdd().count();
      return new Ledger(sql);
    }

    @Override
    @SuppressWarnings("unchecked") // as the interface documents
    public DatasetIdentifier getLineageDatasetIdentifier(
        String event, OpenLineage lineage, Object sql, Object options) {
      String book = ((scala.collection.immutable.Map<String, String>) options).apply("bookName");
      return new DatasetIdentifier(book, "ledger://" + ((SQLContext) sql).getConf("ledger.host"));
    }
  }

  @Test
  void relationNamesItself() {
    String out = spark.path("out");
    Dataset<Row> entries =
        spark.session().baseRelationToDataFrame(new Ledger(spark.session().sqlContext()));

    Run run = spark.watch(() -> entries.write().parquet(out)).only();

    assertThat(run.reads()).isEqualTo(Map.of("entries", Figures.rowsOnly(7)));
    assertThat(run.input("entries").get("namespace").asText()).isEqualTo("ledger://main");
    assertThat(Run.symlink(run.input("entries"))).isEqualTo("catalog://main books.entries");
    assertThat(run.directSources(out, "id")).containsExactly("entries.id");
  }

  @Test
  void providerNamesWhatItSaves() {
    String source = spark.parquet("source", spark.orders());
    spark.set("ledger.host", "branch");

    Run run =
        spark
            .watch(
                () ->
                    spark
                        .read(source)
                        .write()
                        .format(LedgerProvider.class.getName())
                        .option("bookName", "sales")
                        .save())
            .only();

    assertThat(run.output("sales").get("namespace").asText()).isEqualTo("ledger://branch");
    assertThat(run.directSources("sales", "profit")).containsExactly("source.profit");
  }

  @Test
  void tableNamesTheQueryBehindIt() {
    String out = spark.path("out");
    spark.set("spark.sql.catalog.shelf", MapCatalog.class.getName());
    spark.sql(
        "CREATE TABLE shelf.db.result (total long) TBLPROPERTIES ("
            + "'openlineage.dataset.namespace' = 'bigquery', 'openlineage.dataset.name' = 'tmp.result',"
            + "'openlineage.dataset.query' = 'SELECT sum(profit) total FROM shop.sales.orders')");

    Run run =
        spark.watch(() -> spark.session().table("shelf.db.result").write().parquet(out)).only();

    assertThat(run.reads()).containsOnlyKeys("shop.sales.orders");
    assertThat(run.input("shop.sales.orders").get("namespace").asText()).isEqualTo("bigquery");
    assertThat(run.directSources(out, "total")).containsExactly("shop.sales.orders.profit");
  }
}
