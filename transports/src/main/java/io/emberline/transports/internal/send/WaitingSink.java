package io.emberline.transports.internal.send;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.spool.MemoryBacklog;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Sends on the caller's thread, until the events are through or none has moved for a while. */
public final class WaitingSink implements EventSink {
  private final String destination;
  private final Sender sender;
  private final RetryingSender retrying;
  private final Duration patience;
  private final Consumer<MemoryBacklog> afterwards;
  private final DeliveryLog log;

  public WaitingSink(
      String destination,
      Sender sender,
      Duration patience,
      Consumer<MemoryBacklog> afterwards,
      DeliveryLog log) {
    this.destination = destination;
    this.sender = sender;
    this.retrying = new RetryingSender(destination, sender, log);
    this.patience = patience;
    this.afterwards = afterwards;
    this.log = log;
    retrying.hurry();
  }

  @Override
  public void write(List<Envelope> events) {
    MemoryBacklog batch = new MemoryBacklog(events);
    try {
      send(batch);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (!batch.waiting().isEmpty()) {
      log.warn("Gave up sending to " + destination + ": " + retrying.lastFailure());
    }
    afterwards.accept(batch);
  }

  private void send(MemoryBacklog batch) throws InterruptedException {
    Deadline deadline = Deadline.after(patience);
    while (!batch.waiting().isEmpty()) {
      int before = batch.waiting().size();
      long wait = retrying.step(batch);
      if (batch.waiting().size() < before) {
        deadline = Deadline.after(patience);
      } else if (retrying.isHopeless() || wait >= deadline.remainingMillis()) {
        return;
      }
      Thread.sleep(wait);
    }
  }

  @Override
  public void close(Deadline deadline) {
    sender.close();
  }
}
