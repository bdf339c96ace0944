package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.outlet.Ledger;
import io.emberline.transports.internal.outlet.Outlet;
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
public final class Backlog implements Pending {
  /** Bounds the index, which is in memory, however large the spool may grow. */
  private static final int MAX_EVENTS = 200_000;

  private final Spool spool;
  private final String destination;
  private final long maxBytes;
  private final Ledger ledger;
  private final Refusals refusals;
  private final Deque<Parcel> parcels = new ArrayDeque<>();
  private final Map<Folder, Integer> adopted = new HashMap<>();
  private List<Parcel> chosen = List.of();
  private @Nullable Folder own;
  private long sequence;
  private long diskBytes;
  private long memoryBytes;
  private boolean closed;

  /** The identity is the destination's address and credentials; only its digest is kept. */
  public Backlog(Spool spool, String identity, long maxBytes, Ledger ledger) {
    this.spool = spool;
    this.destination = Spool.fingerprint(identity);
    this.maxBytes = maxBytes;
    this.ledger = ledger;
    this.refusals = new Refusals(spool, destination, maxBytes / 4, ledger);
  }

  public synchronized void add(Envelope event) {
    byte[] record = Record.encode(event);
    Parcel parcel = Parcel.inMemory(++sequence, event, record.length);
    store(parcel, record);
    parcels.add(parcel);
    account(parcel, 1);
    enforceLimits();
  }

  /** Takes over what ended applications left for this destination, and returns how many events. */
  public synchronized int adopt() {
    if (closed) {
      return 0;
    }
    List<Parcel> found = new ArrayList<>();
    try {
      refusals.measure();
      for (Folder folder : spool.adopt(destination::equals, () -> {})) {
        found.addAll(contents(folder));
      }
    } catch (IOException e) {
      warnUnusable(e);
    }
    for (int i = found.size() - 1; i >= 0; i--) {
      parcels.addFirst(found.get(i));
      account(found.get(i), 1);
    }
    enforceLimits();
    return found.size();
  }

  private List<Parcel> contents(Folder folder) {
    List<Parcel> contents = List.of();
    try {
      contents = folder.parcels();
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
    return parcels.isEmpty();
  }

  @Override
  public synchronized List<Parcel> choose(Function<Collection<Parcel>, List<Parcel>> chooser) {
    chosen = chooser.apply(parcels);
    return chosen;
  }

  @Override
  public synchronized boolean remove(Parcel parcel) {
    boolean pending = parcels.remove(parcel);
    if (pending) {
      discard(parcel);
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
    for (Parcel parcel : parcels) {
      if (parcel.folder() == null && !storeAgain(parcel)) {
        lost++;
      }
    }
    if (lost > 0) {
      ledger.drop(lost, "they were neither delivered nor could they be written to " + spool);
    }
    int left = parcels.size() - lost;
    parcels.clear();
    adopted.keySet().forEach(Folder::release);
    adopted.clear();
    if (own != null) {
      own.release();
      own = null;
    }
    return left;
  }

  private boolean storeAgain(Parcel parcel) {
    try {
      Envelope event = parcel.load();
      return event != null && store(parcel, Record.encode(event));
    } catch (IOException e) {
      return false;
    }
  }

  private boolean store(Parcel parcel, byte[] record) {
    try {
      if (own == null) {
        own = spool.create(destination);
      }
      spool.store(parcel, record, own);
      ledger.countSpooled();
      return true;
    } catch (IOException e) {
      warnUnusable(e);
      return false;
    }
  }

  private void warnUnusable(IOException e) {
    ledger.warn(
        "unusable spool",
        "Cannot use the spool "
            + spool
            + " (spark.emberline.spool.dir), so lineage events wait in memory: "
            + e);
  }

  private void enforceLimits() {
    long onDisk = maxBytes - refusals.bytes();
    evict(Parcel::diskBytes, diskBytes, onDisk, "has reached spark.emberline.spool.maxSize");
    evict(Parcel::memoryBytes, memoryBytes, Outlet.MEMORY_BYTES, "is unusable and memory is full");
    evict(parcel -> 1, parcels.size(), MAX_EVENTS, "holds as many events as it can");
  }

  private void evict(ToLongFunction<Parcel> weight, long total, long limit, String reason) {
    if (total <= limit || parcels.isEmpty()) {
      return;
    }
    Set<Parcel> spared = new HashSet<>(chosen);
    spared.add(parcels.getLast());
    // A tenth more than needed, so that the search is rare.
    Set<Parcel> victims = Eviction.choose(parcels, spared, weight, total - limit + limit / 10);
    if (!victims.isEmpty()) {
      parcels.removeIf(victims::contains);
      victims.forEach(this::discard);
      ledger.drop(victims.size(), "the spool " + spool + " " + reason + ", so the oldest runs go");
    }
  }

  private void discard(Parcel parcel) {
    account(parcel, -1);
    parcel.delete();
    Folder folder = parcel.folder();
    if (folder != null
        && adopted.containsKey(folder)
        && adopted.computeIfPresent(folder, (f, left) -> left == 1 ? null : left - 1) == null) {
      folder.release();
    }
  }

  private void account(Parcel parcel, int sign) {
    diskBytes += sign * parcel.diskBytes();
    memoryBytes += sign * parcel.memoryBytes();
  }

  @Override
  public String toString() {
    return spool.toString();
  }
}
