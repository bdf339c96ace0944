package io.emberline.it.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;

/** Runs applications with the listener and an event log, and compares the two sets of events. */
class ReplayAgainstLiveIT {
  private static final String PASSWORD = "hunter2-of-the-shop";

  @Test
  void whatTheLogLacksIsLeftOutAndNamed() throws Exception {
    Path logs = Replayed.newFolder();
    SparkApp spark =
        Replayed.logging(logs, "spark.hadoop.fs.azure.account.key.shop", "a-key-of-azure");
    String url = "jdbc:h2:mem:replay;DB_CLOSE_DELAY=-1";
    Properties login = new Properties();
    login.putAll(Map.of("user", "etl", "password", PASSWORD));
    spark.set("spark.shop.password", PASSWORD);
    spark
        .session()
        .sparkContext()
        .setJobDescription("Load with " + PASSWORD + " or a-key-of-azure");
    spark.orders().write().jdbc(url, "orders", login);
    String byId =
        spark.parquet(
            "by_id", spark.session().read().jdbc(url, "orders", login).where("id < 9"), "id");
    spark.read(byId + "/id=*").collectAsList();
    spark.orders().write().json(spark.path("lines"));
    JavaSparkContext.fromSparkContext(spark.session().sparkContext())
        .textFile(spark.path("lines"))
        .saveAsTextFile(spark.path("more_lines"));
    Runs live = spark.stop();

    Runs replayed = Replayed.of(logs).runs;

    assertSame(replayed, live, Run::jobName);
    List<Run> runs = replayed.actions();
    assertThat(runs.get(0).writes()).isEmpty();
    assertThat(runs.get(0).problems())
        .containsExactly(
            "The log does not say which database holds the table orders, so it is left out (1,000 rows)");
    assertThat(runs.get(1).reads()).isEmpty();
    assertThat(runs.get(1).writes()).isEqualTo(live.actions().get(1).writes());
    assertThat(runs.get(2).input(byId).at("/inputFacets/inputStatistics").isMissingNode()).isTrue();
    assertThat(runs.get(2).problems()).singleElement().asString().contains("of a scan's 9 paths");
    assertThat(
            runs.get(4)
                .input(spark.path("lines"))
                .at("/inputFacets/inputStatistics/rowCount")
                .asLong())
        .isEqualTo(1000);
    assertThat(runs.get(4).problems()).singleElement().asString().contains("where");
    assertThat(replayed.text()).contains("Load with").doesNotContain(PASSWORD, "a-key-of-azure");
  }

  private static void assertSame(Runs replayed, Runs live, Function<Run, Object> aspect) {
    List<Object> got =
        new ArrayList<>(replayed.actions().stream().map(aspect).collect(Collectors.toList()));
    assertThat(got).hasSameSizeAs(live.actions());
    for (int i = 0; i < got.size(); i++) {
      assertThat(got.get(i))
          .as(live.actions().get(i).jobName())
          .isEqualTo(aspect.apply(live.actions().get(i)));
    }
  }
}
