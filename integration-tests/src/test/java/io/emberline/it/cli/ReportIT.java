package io.emberline.it.cli;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.nio.file.Path;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Rectangle;

/** Real jobs, from the listener to the page in a real browser. */
class ReportIT {
  @RegisterExtension final ReportBrowser reader = new ReportBrowser();
  @TempDir Path folder;

  @Test
  void showsAFailureCountsColumnsAndStages() throws Exception {
    Pipeline job = Pipeline.get();
    reader.open(ReportBrowser.report(job.events, folder), "");
    assertThat(reader.text(".failures")).contains("no such region");

    reader.click("header a", "Lineage");
    assertThat(reader.texts(".box"))
        .satisfiesExactly(
            box -> assertThat(box).contains("orders", "5,000 rows"),
            box -> assertThat(box).contains("totals", "4 rows"),
            box -> assertThat(box).contains("report", "last write failed"));
    reader.click(".box", "totals");
    reader.click(".column summary", "total");
    assertThat(reader.text(".column .upstream")).contains("orders.profit");

    reader.visit("#run=" + job.aggregate.id());
    JsonNode facet = job.aggregate.runFacet("emberline_stages");
    assertThat(reader.all(".stage")).hasSize(2).hasSize(facet.get("stages").size());
    assertThat(reader.all(".stage.critical")).hasSize(facet.get("criticalPath").size());
    assertThat(reader.text(".stage")).contains("1 failed");
    Rectangle shuffle = reader.one(".bar.barrier").getRect();
    assertThat(reader.all(".stage .bar").get(1).getRect().x)
        .as("the second stage starts after the barrier")
        .isGreaterThanOrEqualTo(shuffle.x + shuffle.width - 2);

    reader.click(".above a", "");
    assertThat(reader.all(".action")).as("the application's runs").hasSize(3);
  }

  @Test
  void leadsFromTheFindingOfASkewedJobToItsSlowPartition() throws Exception {
    SparkApp spark = SparkApp.with("spark.sql.adaptive.enabled", "false");
    String out = spark.path("by_shop");
    // Shop 0 has 9,000 of the 9,400 rows, and each row takes a millisecond or more.
    Run skewed =
        spark
            .watch(
                () ->
                    spark
                        .sql("SELECT id, IF(id < 9000, 0, id) AS shop FROM range(0, 9400, 1, 2)")
                        .repartition(8, col("shop"))
                        .withColumn(
                            "priced",
                            udf(new Slow(), DataTypes.LongType)
                                .asNondeterministic()
                                .apply(col("id")))
                        .write()
                        .parquet(out))
            .only();
    spark.stop();
    reader.open(ReportBrowser.report(skewed.events(), folder), "");

    assertThat(reader.text(".findings li")).startsWith("skew").contains("by_shop");
    reader.click(".findings a", "by_shop");

    JsonNode stage = skewed.runFacet("emberline_stages").at("/stages/1");
    assertThat(reader.fragment())
        .isEqualTo("#run=" + skewed.id() + "&stage=" + stage.get("stageId"));
    assertThat(reader.text(".stage[open] tbody tr"))
        .containsPattern("^Partition " + stage.at("/slowest/0/partition") + " .* 9,0\\d\\d$");
    assertThat(reader.one(".stage[open] .wait").getRect().width)
        .as("the wait for the last task")
        .isGreaterThan(reader.one(".stage[open] .bar").getRect().width / 4);
    assertThat(reader.text(".stage")).contains("shuffle for repartition on shop");
  }

  private static final class Slow implements UDF1<Long, Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public Long call(Long id) throws InterruptedException {
      Thread.sleep(1);
      return id;
    }
  }
}
