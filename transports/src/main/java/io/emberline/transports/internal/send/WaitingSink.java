package io.emberline.transports.internal.send;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.outlet.Ledger;
import io.emberline.transports.internal.outlet.Sink;
import io.emberline.transports.internal.spool.Batch;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Sends on the caller's thread, until the events are through or none has moved for a while. */
public final class WaitingSink implements Sink {
  private final String destination;
  private final Sender sender;
  private final Courier courier;
  private final Duration patience;
  private final Consumer<Batch> afterwards;
  private final Ledger ledger;

  public WaitingSink(
      String destination,
      Sender sender,
      Duration patience,
      Consumer<Batch> afterwards,
      Ledger ledger) {
    this.destination = destination;
    this.sender = sender;
    this.courier = new Courier(destination, sender, ledger);
    this.patience = patience;
    this.afterwards = afterwards;
    this.ledger = ledger;
    courier.hurry();
  }

  @Override
  public void write(List<Envelope> events) {
    Batch batch = new Batch(events);
    try {
      send(batch);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (!batch.waiting().isEmpty()) {
      ledger.warn("Gave up sending to " + destination + ": " + courier.lastFailure());
    }
    afterwards.accept(batch);
  }

  private void send(Batch batch) throws InterruptedException {
    Deadline deadline = Deadline.after(patience);
    while (!batch.waiting().isEmpty()) {
      int before = batch.waiting().size();
      long wait = courier.step(batch);
      if (batch.waiting().size() < before) {
        deadline = Deadline.after(patience);
      } else if (courier.isHopeless() || wait >= deadline.remainingMillis()) {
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
