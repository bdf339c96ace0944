package io.emberline.transports.internal.send;

import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.send.PoisonEventDetector.Attempts;
import io.emberline.transports.internal.send.SendResult.Kind;
import io.emberline.transports.internal.spool.Backlog;
import io.emberline.transports.internal.spool.SpooledEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * The retry policy: each step sends a waiting event, or a batch, and says how long to wait. Several
 * lanes may step at once; no lock is held while one of them sends.
 */
final class RetryingSender {
  static final long IDLE = Long.MAX_VALUE;

  private static final long BATCH_BYTES = 4L << 20;
  private static final long OUTAGE_CEILING_MILLIS = 10_000;
  private static final long SUSPECT_CEILING_MILLIS = 2_000;
  private static final long HURRIED_CEILING_MILLIS = 500;
  private static final long HURRIED_SET_UP_MILLIS = 50;
  private static final long RETRY_AFTER_CEILING_MILLIS = 3_600_000;
  private static final int QUIET_FAILURES = 3;

  /** Enough to renew a token, and to try several other runs. */
  private static final int SET_UP_FAILURES_AT_EXIT = 12;

  private final String destination;
  private final Sender sender;
  private final Backlog backlog;
  private final DeliveryLog log;
  private final LongSupplier clock;
  private final long slowMillis;
  private final Backoff backoff;
  private final PoisonEventDetector detector;
  private final Map<SpooledEvent, Long> overdueAt = new ConcurrentHashMap<>();
  private long attemptsBegun;
  private int failuresInARow;
  private int setUpFailures;
  private Kind lastKind = Kind.ACCEPTED;
  private long failedAt;
  private long pauseMillis;
  private long askedUntil = Long.MIN_VALUE;
  private long newsSeen;
  private volatile long settledAt = -1;
  private volatile String lastFailure = "out of time";

  /** Other runs stop waiting for an attempt that has taken {@code slowMillis}. */
  RetryingSender(
      String destination,
      Sender sender,
      Backlog backlog,
      DeliveryLog log,
      long slowMillis,
      LongSupplier clock,
      Random random) {
    this.destination = destination;
    this.sender = sender;
    this.backlog = backlog;
    this.log = log;
    this.slowMillis = slowMillis;
    this.clock = clock;
    this.backoff = new Backoff(random);
    this.detector = new PoisonEventDetector(backoff);
    this.failedAt = clock.getAsLong();
  }

  /** Says whether a step that knew of this much news found nothing worth waiting for. */
  boolean isSettled(long news) {
    return settledAt == news;
  }

  boolean isSending() {
    return !overdueAt.isEmpty();
  }

  String lastFailure() {
    return lastFailure;
  }

  /**
   * Returns the milliseconds until another step is of use, or {@link #IDLE}.
   *
   * @param news rises whenever events are added
   * @param hurried whether somebody waits, which keeps pauses short
   * @param beforeSending lets another lane look for work meanwhile
   */
  long step(long news, boolean hurried, Runnable beforeSending) throws InterruptedException {
    List<SpooledEvent> chosen;
    long attempt;
    long begun;
    synchronized (this) {
      if (news > newsSeen || !hurried) {
        newsSeen = Math.max(news, newsSeen);
        setUpFailures = 0;
      }
      begun = clock.getAsLong();
      boolean hopeless = setUpFailures >= SET_UP_FAILURES_AT_EXIT;
      long resumeAt = resumeAt(hurried && !hopeless);
      if (begun < resumeAt) {
        settledAt = hopeless ? Math.max(news, settledAt) : -1;
        return resumeAt - begun;
      }
      SendSelector selector = new SendSelector(sender, detector, overdueAt, begun, hurried);
      chosen = backlog.choose((adopted, own) -> markSending(selector.choose(adopted, own), true));
      if (hopeless || (chosen.isEmpty() && !selector.isWorthWaiting())) {
        settledAt = Math.max(news, settledAt);
      } else if (selector.isWorthWaiting()) {
        settledAt = -1;
      }
      if (chosen.isEmpty()) {
        return selector.nextDue() == Long.MAX_VALUE ? IDLE : selector.nextDue() - begun;
      }
      attempt = ++attemptsBegun;
      chosen.forEach(event -> overdueAt.put(event, begun + slowMillis));
    }
    beforeSending.run();
    send(chosen, attempt, begun);
    return 0;
  }

  private long resumeAt(boolean hurried) {
    long ceiling = lastKind.isSetUp() ? HURRIED_SET_UP_MILLIS : HURRIED_CEILING_MILLIS;
    return Math.max(
        askedUntil, failedAt + (hurried ? Math.min(pauseMillis, ceiling) : pauseMillis));
  }

  private static List<SpooledEvent> markSending(List<SpooledEvent> events, boolean isSending) {
    events.forEach(event -> event.markSending(isSending));
    return events;
  }

  private void send(List<SpooledEvent> chosen, long attempt, long begun)
      throws InterruptedException {
    Map<SpooledEvent, Envelope> loaded = new LinkedHashMap<>();
    List<SendResult> results = List.of();
    try {
      load(chosen, loaded);
      if (loaded.values().stream().anyMatch(Envelope::isEnding)) {
        backlog.syncEndings();
      }
      results = loaded.isEmpty() ? results : sender.send(new ArrayList<>(loaded.values()));
    } catch (InterruptedException e) {
      throw e;
    } catch (Throwable e) { // a token provider may throw anything
      synchronized (this) {
        detector.serverFailed(attempt);
        pause(SendResult.of(Kind.UNREACHABLE, BadSetting.explain(e)));
      }
    } finally {
      synchronized (this) {
        markSending(chosen, false).forEach(overdueAt::remove);
        settle(loaded, results, attempt, clock.getAsLong() - begun >= slowMillis);
      }
    }
  }

  private void load(List<SpooledEvent> chosen, Map<SpooledEvent, Envelope> loaded)
      throws IOException {
    long bytes = 0;
    for (int i = 0; i < chosen.size() && bytes < BATCH_BYTES; i++) {
      Envelope event = chosen.get(i).load();
      if (event != null) {
        loaded.put(chosen.get(i), event);
        bytes += event.json().length;
      } else if (backlog.remove(chosen.get(i))) {
        log.drop(1, "a record in the spool " + backlog + " is torn, corrupt or missing");
      }
    }
  }

  private void settle(
      Map<SpooledEvent, Envelope> sent, List<SendResult> results, long attempt, boolean wasSlow) {
    Set<UUID> stalled = new HashSet<>();
    Iterator<Map.Entry<SpooledEvent, Envelope>> events = sent.entrySet().iterator();
    for (SendResult result : results) {
      Map.Entry<SpooledEvent, Envelope> next = events.next();
      SpooledEvent spooled = next.getKey();
      if (stalled.contains(spooled.runId())) {
        continue; // goes again, after the earlier event of its run
      }
      if (result.kind == Kind.ACCEPTED) {
        accept(spooled, attempt);
      } else if (isPoison(spooled, result, attempt, wasSlow)) {
        giveUp(spooled, next.getValue(), result);
      } else {
        keep(spooled, next.getValue(), result, stalled.isEmpty());
        stalled.add(spooled.runId());
      }
    }
  }

  private void accept(SpooledEvent spooled, long attempt) {
    detector.accepted(spooled, attempt);
    if (backlog.remove(spooled)) {
      log.counters().countSent();
    }
    if (failuresInARow > QUIET_FAILURES) {
      log.inform("Lineage events reach " + destination + " again");
    }
    failuresInARow = 0;
    setUpFailures = 0;
    pauseMillis = 0;
  }

  private boolean isPoison(SpooledEvent spooled, SendResult result, long attempt, boolean wasSlow) {
    if (result.kind.affectsEveryEvent()) {
      detector.serverFailed(attempt);
      return false;
    }
    // Later events of a batch were already under way, so a second try would come out of order.
    return (result.kind == Kind.REFUSED && sender.batchSize() > 1)
        || detector.failed(spooled, result.kind, attempt, clock.getAsLong(), wasSlow).isPoison();
  }

  private void giveUp(SpooledEvent spooled, Envelope event, SendResult result) {
    String fate = backlog.setAside(event);
    if (backlog.remove(spooled)) {
      log.counters().countDropped(1);
    }
    String what = "gave up on " + event + " after " + result.reason;
    log.warn(
        destination + " poison " + result.kind,
        "Delivery to " + destination + " " + what + "; " + fate);
  }

  private void keep(SpooledEvent spooled, Envelope event, SendResult result, boolean isFirst) {
    log.counters().countRetried();
    lastFailure = result.reason;
    Attempts attempts = detector.attempts(spooled);
    if (attempts.strikes < 2) { // else it is this event that the server cannot take
      long asked = Math.min(result.retryAfter.toMillis(), RETRY_AFTER_CEILING_MILLIS);
      askedUntil = Math.max(askedUntil, clock.getAsLong() + asked);
    }
    if (result.kind != Kind.REFUSED && !detector.serverWorks() && isFirst) {
      pause(result);
    } else if (attempts.isStuck()) {
      String what = event + " keeps failing at " + destination + ": " + result.reason;
      log.warn(destination + " stuck", "Sending " + what + ". It is kept, and other runs go on");
    }
  }

  private void pause(SendResult fault) {
    failedAt = clock.getAsLong();
    lastFailure = fault.reason;
    lastKind = fault.kind;
    long ceiling = fault.kind == Kind.SUSPECT ? SUSPECT_CEILING_MILLIS : OUTAGE_CEILING_MILLIS;
    pauseMillis = backoff.millis(++failuresInARow, ceiling);
    // Where no event is to blame there are no other runs to try, and a login may be slow.
    int weight = fault.kind == Kind.DENIED ? SET_UP_FAILURES_AT_EXIT / 2 : 1;
    setUpFailures = fault.kind.isSetUp() ? setUpFailures + weight : 0;
    if (fault.kind.isSetUp() || failuresInARow > QUIET_FAILURES) {
      String advice = fault.kind.isSetUp() ? "check the address and the credentials. " : "";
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
