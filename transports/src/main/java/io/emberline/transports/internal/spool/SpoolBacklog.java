package io.emberline.transports.internal.spool;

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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One destination's undelivered events: on disk where possible, else in memory, and bounded. */
public final class SpoolBacklog implements Backlog {
  /** Bounds the index, which is in memory, however large the spool may grow. */
  private static final int MAX_EVENTS = 200_000;

  private final Spool spool;
  private final String destination;
  private final long maxBytes;
  private final DeliveryLog log;
  private final DeadLetters refusals;
  private final Deque<SpooledEvent> events = new ArrayDeque<>();
  private final Map<SpoolFolder, Integer> adopted = new HashMap<>();
  private List<SpooledEvent> chosen = List.of();
  private @Nullable SpoolFolder own;
  private long sequence;
  private long diskBytes;
  private long memoryBytes;
  private boolean closed;

  /** The identity is the destination's address and credentials; only its digest is kept. */
  public SpoolBacklog(Spool spool, String identity, long maxBytes, DeliveryLog log) {
    this.spool = spool;
    this.destination = Spool.fingerprint(identity);
    this.maxBytes = maxBytes;
    this.log = log;
    this.refusals = new DeadLetters(spool, destination, maxBytes / 4, log);
  }

  public synchronized void add(Envelope event) {
    byte[] record = SpoolRecord.encode(event);
    SpooledEvent spooled = SpooledEvent.inMemory(++sequence, event, record.length);
    store(spooled, record);
    events.add(spooled);
    account(spooled, 1);
    enforceLimits();
  }

  /** Takes over what ended applications left for this destination, and returns how many events. */
  public synchronized int adopt() {
    if (closed) {
      return 0;
    }
    List<SpooledEvent> found = new ArrayList<>();
    try {
      refusals.measure();
      for (SpoolFolder folder : spool.adopt(destination::equals, () -> {})) {
        found.addAll(contents(folder));
      }
    } catch (IOException e) {
      warnUnusable(e);
    }
    for (int i = found.size() - 1; i >= 0; i--) {
      events.addFirst(found.get(i));
      account(found.get(i), 1);
    }
    enforceLimits();
    return found.size();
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

  public synchronized boolean isEmpty() {
    return events.isEmpty();
  }

  @Override
  public synchronized List<SpooledEvent> choose(
      Function<Collection<SpooledEvent>, List<SpooledEvent>> chooser) {
    chosen = chooser.apply(events);
    return chosen;
  }

  @Override
  public synchronized boolean remove(SpooledEvent spooled) {
    boolean pending = events.remove(spooled);
    if (pending) {
      discard(spooled);
    }
    return pending;
  }

  @Override
  public synchronized String setAside(Envelope event) {
    return refusals.add(event);
  }

  /** Gives up the folders and returns how many events stay in them. */
  public synchronized int close() {
    closed = true;
    int lost = 0;
    for (SpooledEvent spooled : events) {
      if (spooled.folder() == null && !storeAgain(spooled)) {
        lost++;
      }
    }
    if (lost > 0) {
      log.drop(lost, "they were neither delivered nor could they be written to " + spool);
    }
    int left = events.size() - lost;
    events.clear();
    adopted.keySet().forEach(SpoolFolder::release);
    adopted.clear();
    if (own != null) {
      own.release();
      own = null;
    }
    return left;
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
      log.countSpooled();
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
    long onDisk = maxBytes - refusals.bytes();
    evict(SpooledEvent::diskBytes, diskBytes, onDisk, "has reached spark.emberline.spool.maxSize");
    evict(
        SpooledEvent::memoryBytes,
        memoryBytes,
        DestinationWorker.MEMORY_BYTES,
        "is unusable and memory is full");
    evict(spooled -> 1, events.size(), MAX_EVENTS, "holds as many events as it can");
  }

  private void evict(ToLongFunction<SpooledEvent> weight, long total, long limit, String reason) {
    if (total <= limit || events.isEmpty()) {
      return;
    }
    Set<SpooledEvent> spared = new HashSet<>(chosen);
    spared.add(events.getLast());
    // A tenth more than needed, so that the search is rare.
    Set<SpooledEvent> victims = Eviction.choose(events, spared, weight, total - limit + limit / 10);
    if (!victims.isEmpty()) {
      events.removeIf(victims::contains);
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
