package io.emberline.agent.internal.bus;

import java.util.List;
import org.apache.spark.scheduler.SparkListenerEvent;

/** Observations that cross the queue together, since waking its thread costs more than any. */
final class Batch implements SparkListenerEvent {
  final List<Observation> observations;

  Batch(List<Observation> observations) {
    this.observations = observations;
  }

  @Override
  public boolean logEvent() {
    return false;
  }
}
