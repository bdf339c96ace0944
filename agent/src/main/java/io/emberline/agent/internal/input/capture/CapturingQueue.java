package io.emberline.agent.internal.input.capture;

import com.codahale.metrics.Timer;
import io.emberline.agent.internal.guard.AgentThreads;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.spi.spark.Scala;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.AsyncEventQueue;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerInterface;
import scala.Option;

/**
 * A queue of Spark's listener bus that captures each event while it is being posted. Spark's queue
 * lends its thread, and carries only the signal to look into the {@link EventBuffer}.
 */
final class CapturingQueue extends AsyncEventQueue {
  private static final int MAX_WAITING = 50_000;

  private final EventCapture capture;
  private final Guard guard;
  private final Duration stopLimit;
  private final EventBuffer buffer = new EventBuffer(MAX_WAITING);

  /** Has the listener's thread look into the buffer. */
  private enum Wake implements Snapshot {
    INSTANCE
  }

  CapturingQueue(SparkContext spark, EventFeed feed) {
    super(EventFeed.QUEUE, spark.conf(), spark.listenerBus().metrics(), spark.listenerBus());
    capture = feed.capture;
    guard = feed.guard;
    stopLimit = feed.stopLimit;
    addListener(
        new SparkFirehoseListener() {
          @Override
          public void onEvent(SparkListenerEvent wake) {
            buffer.take().forEach(feed::handOver);
            buffer.handled();
          }
        });
  }

  @Override
  public void post(SparkListenerEvent event) {
    try {
      SparkListenerEvent captured = capture.capture(event, true);
      if (captured != null && buffer.add(captured)) {
        super.post(Wake.INSTANCE);
      }
    } catch (Throwable e) {
      guard.report("look at " + Scala.className(event), e);
    }
  }

  /**
   * Spark times the queue as a whole, and a second timer would say the same of its one listener.
   */
  @Override
  public Option<Timer> getTimer(SparkListenerInterface listener) {
    return Option.empty();
  }

  /** Spark would wait for the listener without a limit, even if a plug-in has made it hang. */
  @Override
  public void stop() {
    Thread drain =
        AgentThreads.named("stop").newThread(() -> guard.run("stop its queue", super::stop));
    drain.start();
    try {
      drain.join(stopLimit.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (drain.isAlive()) {
      guard.report("finish before the exit", new TimeoutException("its last events may be lost"));
    }
  }
}
