package io.emberline.transports.internal.send;

import io.emberline.transports.internal.send.SendResult.Kind;
import io.emberline.transports.internal.spool.SpooledEvent;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells a bad event from a bad server. A failure is a strike against an event only while the server
 * is seen to take others, and all strikes are reset when an event that had failed gets through.
 * Attempts are numbered as they begin, since their answers come in any order.
 */
final class PoisonEventDetector {
  /** After so many failures of one event, another is tried to see whose fault they are. */
  static final int FAILURES_BEFORE_PROBING = 3;

  private static final int STRIKES_TO_BE_STUCK = 3;
  private static final int STRIKES_TO_SET_ASIDE = 5;
  private static final int REFUSALS = 3;
  private static final long CEILING_MILLIS = 60_000;
  private static final long HURRIED_CEILING_MILLIS = 2_000;

  /** What has happened to one event. */
  static final class Attempts {
    int failures;
    int strikes;
    Kind lastKind = Kind.ACCEPTED;
    private int refusals;
    private int resets;
    private long failedAt;
    private long pauseMillis;

    boolean isDue(long now, boolean hurried) {
      return pauseMillis == 0 || now >= dueAt(hurried);
    }

    long dueAt(boolean hurried) {
      return failedAt + (hurried ? Math.min(pauseMillis, HURRIED_CEILING_MILLIS) : pauseMillis);
    }

    /** Says whether the event keeps failing alone, in a way for which it is never set aside. */
    boolean isStuck() {
      return strikes >= STRIKES_TO_BE_STUCK && lastKind != Kind.SUSPECT;
    }

    boolean isPoison() {
      return refusals >= REFUSALS || (lastKind == Kind.SUSPECT && strikes >= STRIKES_TO_SET_ASIDE);
    }
  }

  /** Weak, so that an event which the spool evicts takes its history along. */
  private final Map<SpooledEvent, Attempts> histories = new WeakHashMap<>();

  private final Attempts untried = new Attempts();
  private final Backoff backoff;
  private long newestAccepted;
  private long newestFailed;
  private int resets;
  private boolean someFailAlone;
  private @Nullable UUID lastPoisonedRun;
  private boolean acceptedSincePoison;

  PoisonEventDetector(Backoff backoff) {
    this.backoff = backoff;
  }

  boolean serverWorks() {
    return newestAccepted > newestFailed;
  }

  /** Says whether this server is known to fail for some events while it takes others. */
  boolean someFailAlone() {
    return someFailAlone;
  }

  Attempts attempts(SpooledEvent event) {
    return histories.getOrDefault(event, untried);
  }

  void accepted(SpooledEvent event, long attempt) {
    newestAccepted = Math.max(newestAccepted, attempt);
    acceptedSincePoison = true;
    if (event.runId().equals(lastPoisonedRun)) {
      lastPoisonedRun = null;
    }
    if (histories.remove(event) != null) {
      resets++;
      someFailAlone = false;
    }
  }

  void serverFailed(long attempt) {
    newestFailed = Math.max(newestFailed, attempt);
  }

  /** Notes a failure that may be the event's. A slow one is too costly to repeat before probing. */
  Attempts failed(SpooledEvent event, Kind kind, long attempt, long now, boolean wasSlow) {
    Attempts history = histories.computeIfAbsent(event, any -> new Attempts());
    history.lastKind = kind;
    history.failedAt = now;
    if (kind == Kind.REFUSED) {
      history.pauseMillis = backoff.millis(++history.refusals, CEILING_MILLIS);
      return history;
    }
    // The next event of a run whose last one was poison says nothing new about the server.
    if (history.failures == 0 && !event.runId().equals(lastPoisonedRun)) {
      serverFailed(attempt);
    }
    history.failures += wasSlow ? FAILURES_BEFORE_PROBING : 1;
    if (kind == Kind.SUSPECT && history.resets != resets) {
      history.strikes = 0;
    }
    history.resets = resets;
    history.pauseMillis = serverWorks() ? backoff.millis(++history.strikes, CEILING_MILLIS) : 0;
    someFailAlone |= history.strikes > 1;
    if (history.isPoison()) {
      // Only once, or an outage would take a whole run, event by event.
      lastPoisonedRun = acceptedSincePoison ? event.runId() : null;
      acceptedSincePoison = false;
    }
    return history;
  }
}
