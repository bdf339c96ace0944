package io.emberline.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What lets one night's runs be compared with another's. */
class HistoryFacetsIT {
  @RegisterExtension static SparkApp spark = SparkApp.with("spark.emberline.names", "stable");

  @Test
  void twoNightsShareTheirNamesAndKeepTheirPaths() {
    List<String> paths =
        List.of(spark.path("gold/orders_2031-03-31"), spark.path("gold/orders_2031-04-01"));

    Runs runs =
        spark.watch(
            () -> {
              spark.orders().write().parquet(paths.get(0));
              spark.orders().groupBy("region").count().write().parquet(paths.get(1));
            });

    String folded = spark.path("gold/orders_{date}");
    for (int night = 0; night < 2; night++) {
      Run run = runs.actions().get(night);
      assertThat(run.jobName()).isEqualTo("test_app.write.gold_orders_date");
      assertThat(run.writes()).containsOnlyKeys(folded);
      assertThat(run.output(folded).toString()).contains(paths.get(night));
    }
  }

  @Test
  void dynamicOverwriteNamesOnlyItsPartitions() {
    String out = spark.parquet("out", spark.orders(), "region");
    spark.set("spark.sql.sources.partitionOverwriteMode", "dynamic");

    Run run =
        spark
            .watch(
                () ->
                    spark
                        .orders()
                        .filter("region = 'r2'")
                        .write()
                        .mode("overwrite")
                        .partitionBy("region")
                        .parquet(out))
            .only();

    assertThat(run.output(out).findPath("subset").findValuesAsText("identifier"))
        .containsExactly("region=r2");
  }

  @Test
  void inputSaysWhenItsNewestFileWasWritten() {
    String source = spark.parquet("source", spark.orders());
    long modified = 1_900_000_000_000L;
    for (java.nio.file.Path file : Figures.dataFiles(source)) {
      modified += 1_000;
      assertThat(file.toFile().setLastModified(modified)).isTrue();
    }

    Run run = spark.watch(() -> spark.read(source).collectAsList()).only();

    assertThat(run.input(source).at("/inputFacets/emberline_freshness/newestFileMillis").asLong())
        .isEqualTo(modified);
  }
}
