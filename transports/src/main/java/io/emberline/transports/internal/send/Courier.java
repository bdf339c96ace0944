package io.emberline.transports.internal.send;

import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.outlet.BadSetting;
import io.emberline.transports.internal.outlet.Ledger;
import io.emberline.transports.internal.send.Outcome.Kind;
import io.emberline.transports.internal.spool.Parcel;
import io.emberline.transports.internal.spool.Pending;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;

/** The retry policy: each step sends a few pending events and says how long to wait. */
final class Courier {
  static final long IDLE = Long.MAX_VALUE;

  private static final long WAVE_BYTES = 4L << 20;
  private static final long OUTAGE_CEILING_MILLIS = 10_000;
  private static final long SUSPECT_CEILING_MILLIS = 2_000;
  private static final long HURRIED_CEILING_MILLIS = 500;
  private static final long RETRY_AFTER_CEILING_MILLIS = 3_600_000;
  private static final int QUIET_FAILURES = 3;

  private final String destination;
  private final Sender sender;
  private final Ledger ledger;
  private final LongSupplier clock;
  private final Backoff backoff;
  private final Suspects suspects;
  private int failuresInARow;
  private long failedAt;
  private long pauseMillis;
  private long askedUntil = Long.MIN_VALUE;
  private boolean hurried;
  private boolean hopeless;
  private volatile String lastFailure = "";

  Courier(String destination, Sender sender, Ledger ledger, LongSupplier clock, Random random) {
    this.destination = destination;
    this.sender = sender;
    this.ledger = ledger;
    this.clock = clock;
    this.backoff = new Backoff(random);
    this.suspects = new Suspects(backoff);
    this.failedAt = clock.getAsLong();
  }

  Courier(String destination, Sender sender, Ledger ledger) {
    this(destination, sender, ledger, () -> System.nanoTime() / 1_000_000, new Random());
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
  long step(Pending pending) throws InterruptedException {
    long now = clock.getAsLong();
    long pause = hurried ? Math.min(pauseMillis, HURRIED_CEILING_MILLIS) : pauseMillis;
    long resumeAt = Math.max(askedUntil, failedAt + pause);
    if (now < resumeAt) {
      return resumeAt - now;
    }
    Wave wave = new Wave(sender, suspects, now);
    List<Parcel> chosen = pending.choose(wave::choose);
    if (chosen.isEmpty()) {
      return wave.nextDue() == Long.MAX_VALUE ? IDLE : wave.nextDue() - now;
    }
    try {
      send(chosen, pending);
    } catch (InterruptedException e) {
      throw e;
    } catch (Throwable e) { // a token provider may throw anything
      suspects.serverFailed();
      pause(Outcome.of(Kind.UNAVAILABLE, BadSetting.explain(e)));
    } finally {
      pending.choose(all -> List.of());
    }
    return 0;
  }

  private void send(List<Parcel> chosen, Pending pending) throws IOException, InterruptedException {
    List<Parcel> parcels = new ArrayList<>();
    List<Envelope> events = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < chosen.size() && bytes < WAVE_BYTES; i++) {
      Envelope event = chosen.get(i).load();
      if (event != null) {
        parcels.add(chosen.get(i));
        events.add(event);
        bytes += event.json().length;
      } else if (pending.remove(chosen.get(i))) {
        ledger.drop(1, "a record in the spool " + pending + " is torn, corrupt or missing");
      }
    }
    if (!events.isEmpty()) {
      settle(parcels, events, sender.send(events), pending);
    }
  }

  private void settle(
      List<Parcel> parcels, List<Envelope> events, List<Outcome> outcomes, Pending pending) {
    Set<UUID> stalled = new HashSet<>();
    Outcome serverFault = null;
    for (int i = 0; i < outcomes.size(); i++) {
      Parcel parcel = parcels.get(i);
      Outcome outcome = outcomes.get(i);
      if (stalled.contains(parcel.runId())) {
        continue; // goes again, after the earlier event of its run
      }
      if (outcome.kind == Kind.ACCEPTED) {
        accept(parcel, pending);
      } else if (isBeyondHope(parcel, outcome)) {
        giveUp(parcel, events.get(i), outcome, pending);
      } else {
        stalled.add(parcel.runId());
        ledger.countRetried();
        lastFailure = outcome.reason;
        if (outcome.kind != Kind.REFUSED && !suspects.serverWorks()) {
          boolean asksLonger =
              serverFault == null || outcome.retryAfter.compareTo(serverFault.retryAfter) > 0;
          serverFault = asksLonger ? outcome : serverFault;
        }
      }
    }
    if (serverFault != null) {
      pause(serverFault);
    }
  }

  private void accept(Parcel parcel, Pending pending) {
    suspects.accepted(parcel);
    if (pending.remove(parcel)) {
      ledger.countSent(1);
    }
    if (failuresInARow > QUIET_FAILURES) {
      ledger.inform("Lineage events reach " + destination + " again");
    }
    failuresInARow = 0;
    pauseMillis = 0;
    hopeless = false;
  }

  private boolean isBeyondHope(Parcel parcel, Outcome outcome) {
    if (outcome.kind == Kind.REFUSED) {
      // Where later events were already under way, a second try would come out of order.
      return sender.keepsOrder() || suspects.refused(parcel, clock.getAsLong());
    }
    if (outcome.kind == Kind.SUSPECT) {
      return suspects.failed(parcel, clock.getAsLong());
    }
    suspects.serverFailed();
    return false;
  }

  private void giveUp(Parcel parcel, Envelope event, Outcome outcome, Pending pending) {
    String fate = pending.setAside(event);
    if (pending.remove(parcel)) {
      ledger.countDropped();
    }
    String what = "the " + event.eventType() + " event of run " + event.runId();
    ledger.warn(
        destination + outcome.kind,
        "Delivery to "
            + destination
            + " gave up on "
            + what
            + " after "
            + outcome.reason
            + "; "
            + fate);
  }

  private void pause(Outcome fault) {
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
      ledger.warn(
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
