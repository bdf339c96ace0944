package io.emberline.agent.internal.input.capture;

import com.codahale.metrics.Timer;
import io.emberline.agent.spi.spark.Scala;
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
  private final EventFeed feed;

  /** Has the listener's thread look into the buffer. */
  private enum Wake implements Snapshot {
    INSTANCE
  }

  CapturingQueue(SparkContext spark, EventFeed feed) {
    super(EventFeed.QUEUE, spark.conf(), spark.listenerBus().metrics(), spark.listenerBus());
    this.feed = feed;
    addListener(
        new SparkFirehoseListener() {
          @Override
          public void onEvent(SparkListenerEvent wake) {
            feed.drain();
          }
        });
  }

  @Override
  public void post(SparkListenerEvent event) {
    try {
      SparkListenerEvent captured = feed.capture.capture(event);
      if (captured != null && feed.buffer.add(captured)) {
        super.post(Wake.INSTANCE);
      }
    } catch (Throwable e) {
      feed.guard.report("look at " + Scala.className(event), e);
    }
  }

  /**
   * Spark times the queue as a whole, and a second timer would say the same of its one listener.
   */
  @Override
  public Option<Timer> getTimer(SparkListenerInterface listener) {
    return Option.empty();
  }

  @Override
  public void stop() {
    feed.stopInTime(super::stop);
  }
}
