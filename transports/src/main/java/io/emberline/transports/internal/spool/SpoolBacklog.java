package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.queue.DestinationWorker;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One destination's undelivered events: on disk where possible, else in memory, and bounded. */
public final class SpoolBacklog implements Backlog {
  /** Bounds the index, which is in memory, however large the spool may grow. */
  private static final int MAX_EVENTS = 200_000;

  private final Spool spool;
  private final String name;
  private final String destination;
  private final long maxBytes;
  private final DeliveryLog log;
  private final DeadLetters deadLetters;
  private final Deque<SpooledEvent> adoptedEvents = new ArrayDeque<>();
  private final Deque<SpooledEvent> ownEvents = new ArrayDeque<>();
  private final Map<SpoolFolder, Integer> adopted = new HashMap<>();
  private @Nullable SpoolFolder own;
  private @Nullable Consumer<Envelope> printer;
  private long sequence;
  private long diskBytes;
  private long memoryBytes;
  private boolean adopts = true;
  private boolean isCleaned;

  /** The identity is the destination's address and credentials; only its digest is kept. */
  public SpoolBacklog(Spool spool, String name, String identity, long maxBytes, DeliveryLog log) {
    this.spool = spool;
    this.name = name;
    this.destination = Spool.fingerprint(identity);
    this.maxBytes = maxBytes;
    this.log = log;
    this.deadLetters = new DeadLetters(spool, destination, maxBytes / 4, log);
  }

  /** Has the events that are left at exit printed too, for a spool that will not survive. */
  public synchronized void printLeftovers(Consumer<Envelope> print) {
    printer = print;
  }

  /** Leaves the events of other applications alone, because they would not reach their server. */
  public synchronized void stopAdopting() {
    adopts = false;
  }

  @Override
  public synchronized void add(Envelope event) {
    byte[] record = SpoolRecord.encode(event);
    SpooledEvent spooled = SpooledEvent.inMemory(++sequence, event, record.length);
    store(spooled, record);
    ownEvents.add(spooled);
    account(spooled, 1);
    enforceLimits();
  }

  @Override
  public synchronized void adopt() {
    if (!adopts) {
      return;
    }
    int before = adoptedEvents.size();
    try {
      if (!isCleaned) {
        isCleaned = true;
        new SpoolCleaner(spool, log).clean(destination, Spool.fingerprint(name), maxBytes);
      }
      deadLetters.measure();
      for (SpoolFolder folder : spool.adopt(destination::equals, () -> {})) {
        for (SpooledEvent spooled : contents(folder)) {
          adoptedEvents.add(spooled);
          account(spooled, 1);
        }
      }
    } catch (IOException e) {
      warnUnusable(e);
    }
    int found = adoptedEvents.size() - before;
    if (found > 0) {
      log.inform("Sending " + found + " lineage event(s) left in the spool " + spool);
      enforceLimits();
    }
  }

  private List<SpooledEvent> contents(SpoolFolder folder) {
    List<SpooledEvent> contents = List.of();
    try {
      contents = folder.events();
    } catch (IOException e) {
      warnUnusable(e);
    }
    if (contents.isEmpty()) {
      folder.release();
    } else {
      adopted.put(folder, contents.size());
    }
    return contents;
  }

  @Override
  public synchronized List<SpooledEvent> choose(
      BiFunction<Collection<SpooledEvent>, Collection<SpooledEvent>, List<SpooledEvent>> chooser) {
    return chooser.apply(adoptedEvents, ownEvents);
  }

  @Override
  public synchronized boolean remove(SpooledEvent spooled) {
    boolean wasWaiting = (spooled.isAdopted() ? adoptedEvents : ownEvents).remove(spooled);
    if (wasWaiting) {
      discard(spooled);
    }
    return wasWaiting;
  }

  @Override
  public synchronized String setAside(Envelope event) {
    return deadLetters.add(event);
  }

  @Override
  public synchronized void close(String reason, Deadline deadline) {
    adopts = false;
    int lost = 0;
    for (SpooledEvent spooled : ownEvents) {
      if (spooled.folder() == null && !storeAgain(spooled)) {
        lost++;
      }
    }
    if (lost > 0) {
      log.drop(lost, "they were neither delivered nor could they be written to " + spool);
    }
    int left = adoptedEvents.size() + ownEvents.size() - lost;
    if (left > 0) {
      String what = left + " lineage event(s) were not delivered to " + name + " (" + reason + ")";
      log.warn(what + ". They stay in the spool " + spool + whatNext(deadline));
    }
    if (own != null) {
      adopted.put(own, 0);
      own = null;
    }
    for (SpoolFolder folder : adopted.keySet()) {
      if (left > 0) {
        folder.markAsFor(Spool.fingerprint(name));
      }
      folder.release();
    }
    adopted.clear();
    adoptedEvents.clear();
    ownEvents.clear();
  }

  private String whatNext(Deadline deadline) {
    if (printer == null) {
      return " for the next application with this destination, or for 'resend'";
    }
    int printed = 0;
    for (Iterator<SpooledEvent> all = ownEvents.iterator();
        all.hasNext() && deadline.remainingMillis() > 0; ) {
      try {
        Envelope event = all.next().load();
        if (event != null) {
          printer.accept(event);
          printed++;
        }
      } catch (IOException e) {
        // The count shows that it is missing.
      }
    }
    return ", which may go with this container. So "
        + printed
        + " of them are printed to standard output, from where 'resend' can send them."
        + " Set spark.emberline.spool.dir to a folder that lasts";
  }

  private boolean storeAgain(SpooledEvent spooled) {
    try {
      Envelope event = spooled.load();
      return event != null && store(spooled, SpoolRecord.encode(event));
    } catch (IOException e) {
      return false;
    }
  }

  private boolean store(SpooledEvent spooled, byte[] record) {
    try {
      if (own == null) {
        own = spool.create(destination);
      }
      spool.store(spooled, record, own);
      log.counters().countSpooled();
      return true;
    } catch (IOException e) {
      warnUnusable(e);
      return false;
    }
  }

  private void warnUnusable(IOException e) {
    log.warn(
        "unusable spool",
        "Cannot use the spool "
            + spool
            + " (spark.emberline.spool.dir), so lineage events wait in memory: "
            + e);
  }

  private void enforceLimits() {
    long onDisk = maxBytes - deadLetters.bytes();
    evict(SpooledEvent::diskBytes, diskBytes, onDisk, "has reached spark.emberline.spool.maxSize");
    evict(
        SpooledEvent::memoryBytes,
        memoryBytes,
        DestinationWorker.MEMORY_BYTES,
        "is unusable and memory is full");
    evict(
        spooled -> 1,
        adoptedEvents.size() + ownEvents.size(),
        MAX_EVENTS,
        "holds as many events as it can");
  }

  private void evict(ToLongFunction<SpooledEvent> weight, long total, long limit, String reason) {
    if (total <= limit) {
      return;
    }
    List<SpooledEvent> events = new ArrayList<>(adoptedEvents);
    events.addAll(ownEvents);
    Set<SpooledEvent> spared =
        events.stream()
            .filter(SpooledEvent::isSending)
            .collect(Collectors.toCollection(HashSet::new));
    spared.addAll(events.subList(Math.max(0, events.size() - 1), events.size()));
    // A tenth more than needed, so that the search is rare.
    Set<SpooledEvent> victims = Eviction.choose(events, spared, weight, total - limit + limit / 10);
    if (!victims.isEmpty()) {
      adoptedEvents.removeIf(victims::contains);
      ownEvents.removeIf(victims::contains);
      victims.forEach(this::discard);
      log.drop(victims.size(), "the spool " + spool + " " + reason + ", so the oldest runs go");
    }
  }

  private void discard(SpooledEvent spooled) {
    account(spooled, -1);
    spooled.delete();
    SpoolFolder folder = spooled.folder();
    if (folder != null
        && adopted.containsKey(folder)
        && adopted.computeIfPresent(folder, (f, left) -> left == 1 ? null : left - 1) == null) {
      folder.release();
    }
  }

  private void account(SpooledEvent spooled, int sign) {
    diskBytes += sign * spooled.diskBytes();
    memoryBytes += sign * spooled.memoryBytes();
  }

  @Override
  public String toString() {
    return spool.toString();
  }
}
