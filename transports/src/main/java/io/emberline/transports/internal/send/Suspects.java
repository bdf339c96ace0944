package io.emberline.transports.internal.send;

import io.emberline.transports.internal.spool.Parcel;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells a bad event from a bad server. A failure counts against an event only while the server is
 * seen to take others, and all are pardoned when an event that had failed gets through.
 */
final class Suspects {
  private static final int STRIKES = 5;
  private static final int REFUSALS = 3;
  private static final long CEILING_MILLIS = 30_000;

  private static final class History {
    int failures;
    int refusals;
    int strikes;
    long pardon;
    long notBefore;
  }

  /** Weak, so that a parcel which the spool evicts takes its history along. */
  private final Map<Parcel, History> histories = new WeakHashMap<>();

  private final Backoff backoff;
  private boolean serverWorks;
  private long pardons;
  private @Nullable UUID lastConvictedRun;
  private boolean acceptedSinceConviction;

  Suspects(Backoff backoff) {
    this.backoff = backoff;
  }

  boolean serverWorks() {
    return serverWorks;
  }

  int failures(Parcel parcel) {
    History history = histories.get(parcel);
    return history == null ? 0 : history.failures;
  }

  long notBefore(Parcel parcel) {
    History history = histories.get(parcel);
    return history == null ? Long.MIN_VALUE : history.notBefore;
  }

  void accepted(Parcel parcel) {
    serverWorks = true;
    acceptedSinceConviction = true;
    if (parcel.runId().equals(lastConvictedRun)) {
      lastConvictedRun = null;
    }
    if (histories.remove(parcel) != null) {
      pardons++;
    }
  }

  void serverFailed() {
    serverWorks = false;
  }

  /** Notes a refusal and says whether to give the event up. */
  boolean refused(Parcel parcel, long now) {
    History history = histories.computeIfAbsent(parcel, p -> new History());
    history.refusals++;
    history.notBefore = now + backoff.millis(history.refusals, CEILING_MILLIS);
    return history.refusals >= REFUSALS;
  }

  /** Notes a failure that may be the server's and says whether to give the event up. */
  boolean failed(Parcel parcel, long now) {
    History history = histories.computeIfAbsent(parcel, p -> new History());
    // The next event of a run whose last one was bad says nothing new about the server.
    if (history.failures++ == 0 && !parcel.runId().equals(lastConvictedRun)) {
      serverWorks = false;
    }
    if (history.pardon != pardons) {
      history.pardon = pardons;
      history.strikes = 0;
    }
    history.notBefore = now;
    if (serverWorks) {
      history.notBefore += backoff.millis(++history.strikes, CEILING_MILLIS);
    }
    if (history.strikes >= STRIKES) {
      // Only once, or an outage would take a whole run, event by event.
      lastConvictedRun = acceptedSinceConviction ? parcel.runId() : null;
      acceptedSinceConviction = false;
    }
    return history.strikes >= STRIKES;
  }
}
