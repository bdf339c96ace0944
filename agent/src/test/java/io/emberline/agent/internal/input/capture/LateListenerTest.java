package io.emberline.agent.internal.input.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.agent.internal.guard.Guard;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerUnpersistRDD;
import org.junit.jupiter.api.Test;

class LateListenerTest {
  private static final int CAPACITY = 20;

  @Test
  void jobWhoseEndSparkDroppedIsStillEnded() throws Exception {
    SparkConf conf =
        new SparkConf()
            .setMaster("local[1]")
            .setAppName("late")
            .set("spark.ui.enabled", "false")
            .set("spark.log.level", "OFF")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.scheduler.listenerbus.eventqueue.emberline.capacity", "" + CAPACITY);
    List<SparkListenerEvent> heard = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    SparkListener stallsAtTheJob =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            release.join();
          }
        };
    try (JavaSparkContext context = new JavaSparkContext(conf)) {
      SparkContext spark = context.sc();
      EventCapture capture = new EventCapture(spark, List.of(), List.of());
      new EventFeed(spark, capture, new Guard(), Duration.ofMinutes(1), heard::add).attachLate();
      spark.listenerBus().addToQueue(stallsAtTheJob, EventFeed.QUEUE);
      try {
        context.parallelize(List.of(1), 2 * CAPACITY).count();
        // The scheduler posts the job's end before it starts on the next job.
        context.parallelize(List.of(1), 1).count();
      } finally {
        release.complete(null);
      }
      for (int i = 0; i < 3; i++) {
        spark.listenerBus().waitUntilEmpty();
        spark.listenerBus().post(new SparkListenerUnpersistRDD(0));
      }
    }

    assertThat(heard).contains(EventsLost.UNCOUNTED);
    assertThat(heard)
        .filteredOn(EndLost.class::isInstance)
        .extracting(event -> ((EndLost) event).key())
        .containsExactly(RunKey.job(0));
  }
}
