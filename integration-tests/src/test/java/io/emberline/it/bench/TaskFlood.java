package io.emberline.it.bench;

import io.emberline.it.harness.Retained;
import java.lang.reflect.Field;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.scheduler.AsyncEventQueue;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.scheduler.TaskLocality;
import org.apache.spark.sql.SparkSession;

/** Posts made-up tasks for a real stage that is held open, far more than two cores could run. */
final class TaskFlood {
  private static final int BURST = 4_000;
  private static final CountDownLatch OVER = new CountDownLatch(1);

  private TaskFlood() {}

  static void run(SparkSession spark, int tasks) throws Exception {
    SparkContext context = spark.sparkContext();
    CompletableFuture<SparkListenerTaskEnd> first = new CompletableFuture<>();
    context
        .listenerBus()
        .addToStatusQueue(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd task) {
                first.complete(task);
              }
            });
    FilterFunction<Long> holdsLastTask = id -> id == 0 || OVER.await(1, TimeUnit.HOURS);
    CompletableFuture<Void> job =
        CompletableFuture.runAsync(
            () -> spark.range(0, 2, 1, 2).filter(holdsLastTask).write().parquet("events-out"));

    SparkListenerTaskEnd real = first.get();
    AsyncEventQueue queue =
        Retained.queue(context, "emberline")
            .orElse(Retained.queue(context, "shared").orElseThrow());
    Field updates = TaskInfo.class.getDeclaredField("_accumulables");
    updates.setAccessible(true);
    for (int n = 2; n < tasks + 2; n++) {
      TaskInfo task =
          new TaskInfo(
              1_000_000L + n,
              n,
              0,
              n,
              real.taskInfo().launchTime() + n,
              "driver",
              "localhost",
              TaskLocality.ANY(),
              false);
      updates.set(task, updates.get(real.taskInfo()));
      task.finishTime_$eq(task.launchTime() + 1 + n % 5);
      queue.post(new SparkListenerTaskStart(real.stageId(), 0, task));
      queue.post(
          new SparkListenerTaskEnd(
              real.stageId(),
              0,
              real.taskType(),
              real.reason(),
              task,
              real.taskExecutorMetrics(),
              real.taskMetrics()));
      if (n % BURST == 0) {
        queue.waitUntilEmpty(Long.MAX_VALUE); // a dropped event would cost nothing
      }
    }
    OVER.countDown();
    job.get();
  }
}
