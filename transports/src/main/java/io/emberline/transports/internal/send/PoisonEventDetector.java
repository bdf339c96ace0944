package io.emberline.transports.internal.send;

import io.emberline.transports.internal.spool.SpooledEvent;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells a bad event from a bad server. A failure counts against an event only while the server is
 * seen to take others, and all are pardoned when an event that had failed gets through.
 */
final class PoisonEventDetector {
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

  /** Weak, so that a spooled which the spool evicts takes its history along. */
  private final Map<SpooledEvent, History> histories = new WeakHashMap<>();

  private final Backoff backoff;
  private boolean serverWorks;
  private long pardons;
  private @Nullable UUID lastConvictedRun;
  private boolean acceptedSinceConviction;

  PoisonEventDetector(Backoff backoff) {
    this.backoff = backoff;
  }

  boolean serverWorks() {
    return serverWorks;
  }

  int failures(SpooledEvent spooled) {
    History history = histories.get(spooled);
    return history == null ? 0 : history.failures;
  }

  long notBefore(SpooledEvent spooled) {
    History history = histories.get(spooled);
    return history == null ? Long.MIN_VALUE : history.notBefore;
  }

  void accepted(SpooledEvent spooled) {
    serverWorks = true;
    acceptedSinceConviction = true;
    if (spooled.runId().equals(lastConvictedRun)) {
      lastConvictedRun = null;
    }
    if (histories.remove(spooled) != null) {
      pardons++;
    }
  }

  void serverFailed() {
    serverWorks = false;
  }

  /** Notes a refusal and says whether to give the event up. */
  boolean refused(SpooledEvent spooled, long now) {
    History history = histories.computeIfAbsent(spooled, p -> new History());
    history.refusals++;
    history.notBefore = now + backoff.millis(history.refusals, CEILING_MILLIS);
    return history.refusals >= REFUSALS;
  }

  /** Notes a failure that may be the server's and says whether to give the event up. */
  boolean failed(SpooledEvent spooled, long now) {
    History history = histories.computeIfAbsent(spooled, p -> new History());
    // The next event of a run whose last one was bad says nothing new about the server.
    if (history.failures++ == 0 && !spooled.runId().equals(lastConvictedRun)) {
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
      lastConvictedRun = acceptedSinceConviction ? spooled.runId() : null;
      acceptedSinceConviction = false;
    }
    return history.strikes >= STRIKES;
  }
}
