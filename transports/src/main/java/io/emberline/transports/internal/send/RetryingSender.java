package io.emberline.transports.internal.send;

import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.spool.Backlog;
import io.emberline.transports.internal.spool.SpooledEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;

/** The retry policy: each step sends a few pending events and says how long to wait. */
final class RetryingSender {
  static final long IDLE = Long.MAX_VALUE;

  private static final long WAVE_BYTES = 4L << 20;
  private static final long OUTAGE_CEILING_MILLIS = 10_000;
  private static final long SUSPECT_CEILING_MILLIS = 2_000;
  private static final long HURRIED_CEILING_MILLIS = 500;
  private static final long RETRY_AFTER_CEILING_MILLIS = 3_600_000;
  private static final int QUIET_FAILURES = 3;

  private final String destination;
  private final Sender sender;
  private final DeliveryLog log;
  private final LongSupplier clock;
  private final Backoff backoff;
  private final PoisonEventDetector detector;
  private int failuresInARow;
  private long failedAt;
  private long pauseMillis;
  private long askedUntil = Long.MIN_VALUE;
  private boolean hurried;
  private boolean hopeless;
  private volatile String lastFailure = "";

  RetryingSender(
      String destination, Sender sender, DeliveryLog log, LongSupplier clock, Random random) {
    this.destination = destination;
    this.sender = sender;
    this.log = log;
    this.clock = clock;
    this.backoff = new Backoff(random);
    this.detector = new PoisonEventDetector(backoff);
    this.failedAt = clock.getAsLong();
  }

  RetryingSender(String destination, Sender sender, DeliveryLog log) {
    this(destination, sender, log, () -> System.nanoTime() / 1_000_000, new Random());
  }

  /** Keeps pauses short from now on, because somebody is waiting. */
  void hurry() {
    hurried = true;
  }

  /** Says whether a hurried attempt met a fault of set-up, which waiting will not mend. */
  boolean isHopeless() {
    return hopeless;
  }

  String lastFailure() {
    return lastFailure;
  }

  /** Returns the milliseconds until another step is of use, or {@link #IDLE}. */
  long step(Backlog pending) throws InterruptedException {
    long now = clock.getAsLong();
    long pause = hurried ? Math.min(pauseMillis, HURRIED_CEILING_MILLIS) : pauseMillis;
    long resumeAt = Math.max(askedUntil, failedAt + pause);
    if (now < resumeAt) {
      return resumeAt - now;
    }
    SendSelector wave = new SendSelector(sender, detector, now);
    List<SpooledEvent> chosen = pending.choose(wave::choose);
    if (chosen.isEmpty()) {
      return wave.nextDue() == Long.MAX_VALUE ? IDLE : wave.nextDue() - now;
    }
    try {
      send(chosen, pending);
    } catch (InterruptedException e) {
      throw e;
    } catch (Throwable e) { // a token provider may throw anything
      detector.serverFailed();
      pause(SendResult.of(Kind.UNAVAILABLE, BadSetting.explain(e)));
    } finally {
      pending.choose(all -> List.of());
    }
    return 0;
  }

  private void send(List<SpooledEvent> chosen, Backlog pending)
      throws IOException, InterruptedException {
    List<SpooledEvent> events = new ArrayList<>();
    List<Envelope> events = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < chosen.size() && bytes < WAVE_BYTES; i++) {
      Envelope event = chosen.get(i).load();
      if (event != null) {
        events.add(chosen.get(i));
        events.add(event);
        bytes += event.json().length;
      } else if (pending.remove(chosen.get(i))) {
        log.drop(1, "a record in the spool " + pending + " is torn, corrupt or missing");
      }
    }
    if (!events.isEmpty()) {
      settle(events, events, sender.send(events), pending);
    }
  }

  private void settle(
      List<SpooledEvent> events, List<Envelope> events, List<SendResult> results, Backlog pending) {
    Set<UUID> stalled = new HashSet<>();
    SendResult serverFault = null;
    for (int i = 0; i < results.size(); i++) {
      SpooledEvent spooled = events.get(i);
      SendResult result = results.get(i);
      if (stalled.contains(spooled.runId())) {
        continue; // goes again, after the earlier event of its run
      }
      if (result.kind == Kind.ACCEPTED) {
        accept(spooled, pending);
      } else if (isBeyondHope(spooled, result)) {
        giveUp(spooled, events.get(i), result, pending);
      } else {
        stalled.add(spooled.runId());
        log.countRetried();
        lastFailure = result.reason;
        if (result.kind != Kind.REFUSED && !detector.serverWorks()) {
          boolean asksLonger =
              serverFault == null || result.retryAfter.compareTo(serverFault.retryAfter) > 0;
          serverFault = asksLonger ? result : serverFault;
        }
      }
    }
    if (serverFault != null) {
      pause(serverFault);
    }
  }

  private void accept(SpooledEvent spooled, Backlog pending) {
    detector.accepted(spooled);
    if (pending.remove(spooled)) {
      log.countSent(1);
    }
    if (failuresInARow > QUIET_FAILURES) {
      log.inform("Lineage events reach " + destination + " again");
    }
    failuresInARow = 0;
    pauseMillis = 0;
    hopeless = false;
  }

  private boolean isBeyondHope(SpooledEvent spooled, SendResult result) {
    if (result.kind == Kind.REFUSED) {
      // Where later events were already under way, a second try would come out of order.
      return sender.keepsOrder() || detector.refused(spooled, clock.getAsLong());
    }
    if (result.kind == Kind.SUSPECT) {
      return detector.failed(spooled, clock.getAsLong());
    }
    detector.serverFailed();
    return false;
  }

  private void giveUp(SpooledEvent spooled, Envelope event, SendResult result, Backlog pending) {
    String fate = pending.setAside(event);
    if (pending.remove(spooled)) {
      log.countDropped();
    }
    String what = "the " + event.eventType() + " event of run " + event.runId();
    log.warn(
        destination + result.kind,
        "Delivery to "
            + destination
            + " gave up on "
            + what
            + " after "
            + result.reason
            + "; "
            + fate);
  }

  private void pause(SendResult fault) {
    failedAt = clock.getAsLong();
    lastFailure = fault.reason;
    long ceiling = fault.kind == Kind.SUSPECT ? SUSPECT_CEILING_MILLIS : OUTAGE_CEILING_MILLIS;
    pauseMillis = backoff.millis(++failuresInARow, ceiling);
    askedUntil = failedAt + Math.min(fault.retryAfter.toMillis(), RETRY_AFTER_CEILING_MILLIS);
    boolean misconfigured = fault.kind == Kind.MISCONFIGURED;
    // The second in a row, as the first may only mean that a token has run out.
    hopeless = hurried && misconfigured && failuresInARow > 1;
    if (misconfigured || failuresInARow > QUIET_FAILURES) {
      String advice = misconfigured ? "check the address and the credentials. " : "";
      log.warn(
          destination + fault.kind,
          "Cannot deliver lineage events to "
              + destination
              + ": "
              + fault.reason
              + "; "
              + advice
              + "The events are kept and will be tried again");
    }
  }
}
