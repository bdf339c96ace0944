package io.emberline.transports.internal.send;

import io.emberline.transports.internal.send.PoisonEventDetector.Attempts;
import io.emberline.transports.internal.spool.SpooledEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Makes one choice of what a free lane sends next. This application's own events come first. */
final class SendSelector {
  /** So few go one by one, in the order in which they came: an application's ending stays last. */
  private static final int SHORT_QUEUE = 8;

  /** How far to look for an event to send beside others, and how far at all. */
  private static final int PARALLEL_WINDOW = 64;

  private static final int SCAN_LIMIT = 10_000;

  /** How many adopted events are checked for one that an own event must not pass. */
  private static final int ADOPTED_WINDOW = 2_000;

  /** Events with strikes may hang, so they get only some of the lanes. */
  private static final int LANES_FOR_STRUCK = 2;

  private final Sender sender;
  private final PoisonEventDetector detector;
  private final Map<SpooledEvent, Long> overdueAt;
  private final long now;
  private final boolean hurried;
  private long nextDue = Long.MAX_VALUE;
  private boolean worthWaiting;

  /** The map has the events being sent, each with the time after which others stop waiting. */
  SendSelector(
      Sender sender,
      PoisonEventDetector detector,
      Map<SpooledEvent, Long> overdueAt,
      long now,
      boolean hurried) {
    this.sender = sender;
    this.detector = detector;
    this.overdueAt = overdueAt;
    this.now = now;
    this.hurried = hurried;
  }

  /** Returns when an event that was passed over may go. */
  long nextDue() {
    return nextDue;
  }

  /** Says whether an exit should wait for any of the events. */
  boolean isWorthWaiting() {
    return worthWaiting;
  }

  List<SpooledEvent> choose(Collection<SpooledEvent> adopted, Collection<SpooledEvent> own) {
    if (sender.batchSize() > 1) {
      return batch(adopted, own);
    }
    List<SpooledEvent> due = own.isEmpty() ? new ArrayList<>() : due(own, behind(adopted), 1);
    boolean leavesALane = flying(SpooledEvent::isAdopted) < Math.max(1, sender.lanes() - 1);
    if ((due.isEmpty() || needsProbe(due.get(0))) && leavesALane) {
      due.addAll(due(adopted, new SendOrder(), 1));
    }
    worthWaiting |= !leavesALane;
    if (due.isEmpty() || !needsProbe(due.get(0))) {
      return due;
    }
    // Only another event can show whether the fault is the server's.
    return List.of(
        Collections.min(due, Comparator.comparingInt(e -> detector.attempts(e).failures)));
  }

  /** A batch keeps its order, so the older events lead it, and take up to half. */
  private List<SpooledEvent> batch(Collection<SpooledEvent> adopted, Collection<SpooledEvent> own) {
    int size = detector.serverWorks() ? sender.batchSize() : 1;
    List<SpooledEvent> batch = due(adopted, new SendOrder(), own.isEmpty() ? size : (size + 1) / 2);
    if (batch.size() < size) {
      List<SpooledEvent> rest =
          adopted.stream().skip(batch.size()).limit(ADOPTED_WINDOW).collect(Collectors.toList());
      batch.addAll(due(own, behind(rest), size - batch.size()));
    }
    return batch;
  }

  private static SendOrder behind(Collection<SpooledEvent> adopted) {
    SendOrder order = new SendOrder();
    adopted.stream().limit(ADOPTED_WINDOW).forEach(event -> order.leaveBehind(event, true));
    return order;
  }

  private boolean needsProbe(SpooledEvent first) {
    int failures = detector.attempts(first).failures;
    int enough = detector.someFailAlone() ? 1 : PoisonEventDetector.FAILURES_BEFORE_PROBING;
    return !detector.serverWorks() && failures >= enough;
  }

  /** Returns the first events that may go, and if those need a probe, the candidates for it. */
  private List<SpooledEvent> due(Collection<SpooledEvent> queue, SendOrder order, int wanted) {
    List<SpooledEvent> due = new ArrayList<>();
    int window = window(queue);
    int position = 0;
    for (SpooledEvent event : queue) {
      if (++position > window) {
        worthWaiting = true;
        break;
      }
      Attempts attempts = detector.attempts(event);
      Long overdue = overdueAt.get(event);
      if (overdue != null || order.allows(event)) {
        worthWaiting |= !attempts.isStuck() || !(event.isAdopted() || attempts.lastKind.isSetUp());
        if (overdue == null && isDue(attempts)) {
          due.add(event);
          boolean probing = needsProbe(due.get(0)) && attempts.failures > 0;
          if (!probing && due.size() >= wanted) {
            break;
          } else if (!probing) {
            continue;
          }
        }
      }
      boolean hasFailed = attempts.lastKind != SendResult.Kind.ACCEPTED;
      order.leaveBehind(event, hasFailed || (overdue != null && overdue <= now));
    }
    return due;
  }

  private boolean isDue(Attempts attempts) {
    if (!attempts.isDue(now, hurried)) {
      nextDue = Math.min(nextDue, attempts.dueAt(hurried));
      return false;
    }
    return attempts.strikes == 0
        || flying(event -> detector.attempts(event).strikes > 0) < LANES_FOR_STRUCK;
  }

  /** Returns how many events of a queue may be looked at, given those of it that are under way. */
  private int window(Collection<SpooledEvent> queue) {
    boolean isAdopted = !queue.isEmpty() && queue.iterator().next().isAdopted();
    int window = SCAN_LIMIT;
    for (Map.Entry<SpooledEvent, Long> flight : overdueAt.entrySet()) {
      if (flight.getKey().isAdopted() == isAdopted
          && flight.getValue() > now
          && detector.attempts(flight.getKey()).strikes == 0) {
        nextDue = Math.min(nextDue, flight.getValue());
        window = detector.serverWorks() ? Math.min(PARALLEL_WINDOW, queue.size() - SHORT_QUEUE) : 0;
      }
    }
    return window;
  }

  private long flying(Predicate<SpooledEvent> kind) {
    return overdueAt.keySet().stream().filter(kind).count();
  }
}
