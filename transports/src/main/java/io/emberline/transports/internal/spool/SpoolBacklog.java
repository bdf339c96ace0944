package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.queue.DestinationWorker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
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
  private final SpoolAddress address;
  private final String destination;
  private final long maxBytes;
  private final DeliveryLog log;
  private final DeadLetters deadLetters;
  private final DiskSync sync = new DiskSync();
  private final RunNotes openRuns;
  private final Deque<SpooledEvent> adoptedEvents = new ArrayDeque<>();
  private final Deque<SpooledEvent> ownEvents = new ArrayDeque<>();
  private final Map<SpoolFolder, Integer> adopted = new HashMap<>();
  private @Nullable SpoolFolder own;
  private volatile @Nullable RescuePrinter printer;
  private String continuedRun = "";
  private long sequence;
  private long diskBytes;
  private long memoryBytes;
  private boolean isBypassed;
  private boolean isCleaned;

  /** The identity is the destination's address and credentials; only its digest is kept. */
  public SpoolBacklog(
      Spool spool, SpoolAddress address, String identity, long maxBytes, DeliveryLog log) {
    this.spool = spool;
    this.address = address;
    this.destination = Spool.fingerprint(identity);
    this.maxBytes = maxBytes;
    this.log = log;
    this.deadLetters = new DeadLetters(spool, destination, address, maxBytes / 4, log);
    this.openRuns = new RunNotes(spool, sync, maxBytes / 4, log);
  }

  /** Has events printed too if they wait long or are left at exit, for a spool that won't last. */
  public void printLeftovers(Consumer<Envelope> print, Duration patience) {
    printer = new RescuePrinter(print, patience);
  }

  /** Names a run that this driver will end, although an earlier attempt may have left it open. */
  public synchronized void continueRun(String id) {
    continuedRun = id;
  }

  /** Stops adopting events and remembering runs, as nothing more will reach the destination. */
  public synchronized void bypass() {
    isBypassed = true;
    openRuns.forgetAll();
  }

  /** A run is noted before its START is stored, and forgotten before its ending can be sent. */
  @Override
  public synchronized void add(Envelope event) {
    byte[] record = SpoolRecord.encode(event);
    SpooledEvent spooled = SpooledEvent.inMemory(++sequence, event, record.length);
    note(event, record);
    store(spooled, record);
    if (event.isEnding()) {
      openRuns.forget(event.runId());
    }
    ownEvents.add(spooled);
    account(spooled, 1);
    enforceLimits();
  }

  private void note(Envelope event, byte[] record) {
    try {
      if (!isBypassed) {
        openRuns.remember(event, sequence, record, ownFolder());
        openRuns.showLife(ownFolder());
      }
    } catch (IOException e) {
      warnUnusable(e);
    }
  }

  @Override
  public synchronized void forget(UUID run) {
    openRuns.forget(run);
  }

  @Override
  public void tend() {
    RescuePrinter rescue = printer;
    List<SpooledEvent> overdue;
    synchronized (this) {
      if (own != null) {
        openRuns.beat(own);
      }
      overdue = rescue == null ? List.of() : rescue.overdue(ownEvents, sequence);
    }
    if (rescue != null && !overdue.isEmpty()) {
      int printed = rescue.print(overdue, Deadline.after(Duration.ofMinutes(1)));
      String what = printed + " lineage event(s) still wait for " + address.label;
      log.warn(
          "overdue " + destination,
          what + " in a spool that may go with this container. So they are" + RescuePrinter.ADVICE);
    }
  }

  @Override
  public boolean syncSome() {
    return sync.syncSome();
  }

  @Override
  public void syncEndings() {
    sync.syncRemovals();
  }

  @Override
  public synchronized void adopt() {
    if (isBypassed) {
      return;
    }
    int before = adoptedEvents.size();
    try {
      if (!isCleaned) {
        isCleaned = true;
        new SpoolCleaner(spool, log).clean(destination, address, maxBytes);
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

  private boolean goesOn(UUID run) {
    return openRuns.isOpen(run) || run.toString().equalsIgnoreCase(continuedRun);
  }

  private List<SpooledEvent> contents(SpoolFolder folder) {
    List<SpooledEvent> contents = List.of();
    folder.markAsFor(address);
    int ended = OrphanedRuns.end(spool, folder, this::goesOn, log);
    if (ended > 0) {
      log.inform("Ending " + ended + " run(s) of a driver that died, in ABORT");
    }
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
    RescuePrinter rescue = printer;
    if (rescue == null) {
      return deadLetters.add(event);
    }
    rescue.print(event);
    return deadLetters.add(event) + ", and is printed to standard output";
  }

  @Override
  public synchronized void close(String reason, Deadline deadline) {
    bypass(); // a driver that gets here has not died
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
      String what =
          left + " lineage event(s) were not delivered to " + address.label + " (" + reason + ")";
      log.warn(what + ". They stay in the spool " + spool + whatNext(deadline));
    }
    sync.syncRemovals();
    for (boolean more = true; more && deadline.remainingMillis() > 0; ) {
      more = sync.syncSome();
    }
    if (own != null) {
      adopted.put(own, 0);
      own = null;
    }
    adopted.keySet().forEach(SpoolFolder::release);
    adopted.clear();
    adoptedEvents.clear();
    ownEvents.clear();
  }

  private String whatNext(Deadline deadline) {
    RescuePrinter rescue = printer;
    if (rescue == null) {
      return " for the next application with this destination, or for 'resend'";
    }
    int printed = rescue.print(ownEvents, deadline);
    return ", which may go with this container. So "
        + printed
        + " of them are"
        + RescuePrinter.ADVICE;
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
      SpoolFolder folder = ownFolder();
      spool.store(spooled, record, folder);
      sync.later(spooled.fileIn(folder));
      log.counters().countSpooled();
      return true;
    } catch (IOException e) {
      warnUnusable(e);
      return false;
    }
  }

  private SpoolFolder ownFolder() throws IOException {
    if (own == null) {
      own = spool.create(destination);
      own.markAsFor(address);
      sync.later(own.fileOf(address));
    }
    return own;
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
    if (folder != null) {
      sync.removed(spooled.fileIn(folder));
    }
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
