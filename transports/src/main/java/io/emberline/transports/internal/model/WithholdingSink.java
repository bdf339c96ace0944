package io.emberline.transports.internal.model;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.DeliveryLog;
import java.util.List;

/** Takes the events that a transformer did not get through, and keeps only their count. */
public final class WithholdingSink implements EventSink {
  private final String reason;
  private final DeliveryLog log;
  private long withheld;

  public WithholdingSink(String reason, DeliveryLog log) {
    this.reason = reason;
    this.log = log;
  }

  @Override
  public void write(List<Envelope> events) {
    withheld += events.size();
    log.counters().countDropped(events.size());
  }

  @Override
  public void close(Deadline deadline) {
    if (withheld > 0) {
      log.warn("Withheld " + withheld + " lineage event(s), because " + reason);
    }
  }
}
