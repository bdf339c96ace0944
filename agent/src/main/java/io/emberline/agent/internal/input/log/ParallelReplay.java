package io.emberline.agent.internal.input.log;

import io.emberline.agent.internal.input.log.files.EventLog;
import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Replays logs on Spark's executors, and hands them over in their order. Each log is a job of its
 * own, so that one which fails costs no other, and the driver holds only the next few results.
 */
final class ParallelReplay implements AutoCloseable {
  /** More jobs wait than there are slots, which also makes dynamic allocation add executors. */
  private static final int JOBS_A_SLOT = 4;

  private static final int MAX_JOBS = 1_000;

  private final JavaSparkContext spark;
  private final Broadcast<SerializableConfiguration> hadoop;
  private final ReplayOptions options;
  private final Iterator<EventLog> waiting;
  private final Deque<Future<List<PackedLog>>> running = new ArrayDeque<>();

  ParallelReplay(List<EventLog> logs, ReplayOptions options, SparkConf given, Configuration files) {
    this.options = options;
    waiting = logs.iterator();
    // On a cluster that logs or reports every application, this one would turn up among them.
    SparkConf conf =
        given
            .clone()
            .set("spark.openlineage.disabled", "true")
            .set("spark.eventLog.enabled", "false")
            .set("spark.serializer", "org.apache.spark.serializer.JavaSerializer")
            .setIfMissing("spark.ui.enabled", "false")
            .setIfMissing("spark.ui.showConsoleProgress", "false");
    spark = new JavaSparkContext(conf);
    hadoop = spark.broadcast(new SerializableConfiguration(files));
  }

  /** Sends the events of the next log, once they are there. */
  LogOutcome next(Consumer<Envelope> destination) {
    int limit = Math.min(MAX_JOBS, JOBS_A_SLOT * spark.defaultParallelism());
    while (waiting.hasNext() && running.size() < limit) {
      running.add(submit(spark, waiting.next(), options, hadoop));
    }
    try {
      PackedLog log = running.remove().get().get(0);
      log.unpack(destination);
      return log.outcome;
    } catch (ExecutionException | IOException e) {
      String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      return new LogOutcome(LogOutcome.Verdict.FAILED, "could not be replayed: " + reason);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("the replay was interrupted", e);
    }
  }

  private static Future<List<PackedLog>> submit(
      JavaSparkContext spark,
      EventLog log,
      ReplayOptions options,
      Broadcast<SerializableConfiguration> hadoop) {
    return spark
        .parallelize(List.of(log), 1)
        .map(own -> new PackedLog(to -> LogReplay.run(own, options, hadoop.value().value(), to)))
        .collectAsync();
  }

  @Override
  public void close() {
    spark.stop();
  }
}
