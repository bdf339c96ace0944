package io.emberline.it.runs;

import static io.emberline.it.harness.Figures.onDisk;
import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Retained;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import io.emberline.it.harness.Warnings;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerUnpersistRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** The agent beside other listeners, and when its own thread is held up. */
class BusIT {
  /** Holds up whichever queue it is on until it is let go. */
  private static final class Stuck extends SparkFirehoseListener {
    final CountDownLatch release = new CountDownLatch(1);

    @Override
    public void onEvent(SparkListenerEvent event) {
      try {
        release.await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Test
  void slowListenerOnTheSharedQueueCostsNoRun() {
    SparkApp spark = SparkApp.with("spark.scheduler.listenerbus.eventqueue.shared.capacity", "50");
    Dataset<Row> rows = spark.session().range(0, 10, 1, 1).selectExpr("string(id)");
    Stuck slow = new Stuck();
    spark.session().sparkContext().addSparkListener(slow);

    Runs runs;
    try {
      runs =
          spark.watch(
              () ->
                  IntStream.range(0, 200).forEach(n -> rows.write().text(spark.path("copy" + n))));
    } finally {
      slow.release.countDown();
    }

    assertThat(runs.actions()).hasSize(200);
    for (int n = 0; n < 200; n++) {
      String out = spark.path("copy" + n);
      assertThat(runs.actions().get(n).types()).containsExactly("START", "COMPLETE");
      assertThat(runs.actions().get(n).writes()).isEqualTo(Map.of(out, onDisk(out, 10)));
    }
  }

  @Test
  void sharedQueueDoesNothingForTheAgent() throws Exception {
    SparkApp spark = SparkApp.with("spark.app.name", "Own queue");
    spark.drain();

    assertThat(Retained.queue(spark.session().sparkContext(), "shared").orElseThrow().listeners())
        .noneMatch(listener -> listener.getClass().getName().equals(SparkApp.LISTENER));
    assertThat(spark.watch(() -> spark.parquet("out", spark.customers())).only().types())
        .containsExactly("START", "COMPLETE");
  }

  @Test
  void lateListenerStillReportsTheSettingsOfTheMoment() throws Exception {
    SparkApp spark = SparkApp.with("spark.openlineage.capturedProperties", "job.step");
    spark.drain();
    Stuck stall = new Stuck();
    spark.session().sparkContext().listenerBus().addToQueue(stall, "emberline");

    for (String step : List.of("a", "b")) {
      spark.set("job.step", step);
      spark.parquet(step, spark.customers());
    }
    stall.release.countDown();

    assertThat(spark.drain().actions())
        .extracting(run -> run.runFacet("spark_properties").at("/properties/job.step").asText())
        .containsExactly("a", "b");
  }

  @Test
  void actionThatAFullBufferDropsIsCountedInAWarningAndOnTheApplication() {
    SparkApp spark = SparkApp.with("spark.app.name", "Full buffer");
    spark.drain();
    LiveListenerBus bus = spark.session().sparkContext().listenerBus();
    Stuck stall = new Stuck();
    bus.addToQueue(stall, "emberline");

    try (Warnings warnings = new Warnings()) {
      IntStream.range(0, 110_000).forEach(n -> bus.post(new SparkListenerUnpersistRDD(-1)));
      spark.parquet("dropped", spark.customers());
      stall.release.countDown();
      Runs runs = spark.stop();

      String loss = "Spark's listener queue overflowed and dropped events, so 1 action has no run";
      assertThat(runs.text()).doesNotContain(spark.path("dropped"));
      assertThat(runs.application().problems()).contains(loss);
      assertThat(warnings.lines()).contains(loss);
    }
  }

  @Test
  void smallQueueAndStalledThreadLoseNothing() throws Exception {
    SparkApp spark =
        SparkApp.with("spark.scheduler.listenerbus.eventqueue.emberline.capacity", "1");
    String source = spark.parquet("source", spark.orders());
    Dataset<Row> orders = spark.read(source);
    spark.session().sparkContext().listenerBus().waitUntilEmpty();
    Stuck stall = new Stuck();
    spark.session().sparkContext().listenerBus().addToQueue(stall, "emberline");

    orders.groupBy("region").count().write().parquet(spark.path("cut"));
    stall.release.countDown();
    spark.session().sparkContext().listenerBus().waitUntilEmpty();
    Runs runs = spark.stop();

    Run cut = runs.actions().get(runs.actions().size() - 1);
    assertThat(cut.types()).containsExactly("START", "COMPLETE");
    assertThat(cut.problems()).isEmpty();
    assertThat(cut.writes()).isEqualTo(Map.of(spark.path("cut"), onDisk(spark.path("cut"), 4)));
  }
}
