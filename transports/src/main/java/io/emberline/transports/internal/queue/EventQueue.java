package io.emberline.transports.internal.queue;

import io.emberline.transports.internal.event.Envelope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/** A queue that never blocks its producer: when full it sheds RUNNING events, then the oldest. */
final class EventQueue {
  private static final int BATCH_BYTES = 1 << 20;
  private static final int OVERHEAD_BYTES = 128;

  private final long capacity;
  private final Deque<Envelope> events = new ArrayDeque<>();
  private long bytes;
  private int running;
  private boolean closed;

  EventQueue(long capacity) {
    this.capacity = capacity;
  }

  /** Adds an event and returns how many were lost for it. */
  synchronized int add(Envelope event) {
    if (closed) {
      return 1;
    }
    events.add(event);
    account(event, 1);
    int before = events.size();
    for (Iterator<Envelope> all = events.iterator(); bytes > capacity && running > 0; ) {
      Envelope candidate = all.next();
      if (isRunning(candidate)) {
        all.remove();
        account(candidate, -1);
      }
    }
    while (bytes > capacity && events.size() > 1) {
      account(events.remove(), -1);
    }
    notifyAll();
    return before - events.size();
  }

  /** Waits for the oldest events; returns none once the queue is closed and empty. */
  synchronized List<Envelope> take() throws InterruptedException {
    while (events.isEmpty() && !closed) {
      wait();
    }
    List<Envelope> batch = new ArrayList<>();
    long before = bytes;
    while (!events.isEmpty() && before - bytes < BATCH_BYTES) {
      batch.add(events.element());
      account(events.remove(), -1);
    }
    return batch;
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  synchronized void clear() {
    events.clear();
    bytes = 0;
    running = 0;
  }

  private void account(Envelope event, long sign) {
    bytes += sign * (event.json().length + OVERHEAD_BYTES);
    running += isRunning(event) ? (int) sign : 0;
  }

  private static boolean isRunning(Envelope event) {
    return event.eventType().equals("RUNNING");
  }
}
