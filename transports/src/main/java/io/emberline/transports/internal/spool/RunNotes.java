package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.DeliveryLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the last event of each open run in a driver's folder, delivered or not, and the time at
 * which the driver last lived. If it dies, {@link OrphanedRuns} ends the runs from these.
 */
final class RunNotes {
  static final String SUFFIX = ".open";
  static final String ALIVE = "alive-";

  private static final int MAX_RUNS = 1_000;
  private static final long HEARTBEAT_MILLIS = 2_000;

  private static final class Note {
    final Path file;
    final int bytes;

    Note(Path file, int bytes) {
      this.file = file;
      this.bytes = bytes;
    }
  }

  private final Map<UUID, Note> notes = new HashMap<>();
  private final Spool spool;
  private final DiskSync sync;
  private final long maxBytes;
  private final DeliveryLog log;
  private @Nullable Path alive;
  private long aliveAt;
  private long bytes;

  RunNotes(Spool spool, DiskSync sync, long maxBytes, DeliveryLog log) {
    this.spool = spool;
    this.sync = sync;
    this.maxBytes = maxBytes;
    this.log = log;
  }

  boolean isOpen(UUID run) {
    return notes.containsKey(run);
  }

  /** Notes a START, or a RUNNING in place of its run's earlier event. */
  void remember(Envelope event, long sequence, byte[] record, SpoolFolder folder)
      throws IOException {
    boolean isOpen = isOpen(event.runId());
    if (!event.eventType().equals("START") && !(isOpen && event.eventType().equals("RUNNING"))) {
      return;
    }
    if (bytes + record.length > maxBytes || (!isOpen && notes.size() >= MAX_RUNS)) {
      if (!isOpen) {
        log.warn(
            "open runs",
            "The spool has no room to remember more than "
                + notes.size()
                + " open run(s), so further ones get no ABORT if this driver is killed");
      }
      return;
    }
    Path file = folder.path.resolve(sequence + "-" + event.runId() + SUFFIX);
    spool.write(file, record, folder);
    sync.later(file);
    forget(event.runId());
    notes.put(event.runId(), new Note(file, record.length));
    bytes += record.length;
  }

  void forget(UUID run) {
    Note note = notes.remove(run);
    if (note != null) {
      bytes -= note.bytes;
      note.file.toFile().delete();
      sync.removedForGood(note.file);
    }
  }

  void forgetAll() {
    List.copyOf(notes.keySet()).forEach(this::forget);
  }

  /** Shows life unless that was done a moment ago. */
  void beat(SpoolFolder folder) {
    if (System.currentTimeMillis() - aliveAt >= HEARTBEAT_MILLIS) {
      showLife(folder);
    }
  }

  /** The time is in a file's name, which changes in one step and survives a copy of the spool. */
  void showLife(SpoolFolder folder) {
    if (notes.isEmpty()) {
      return;
    }
    aliveAt = System.currentTimeMillis();
    Path now = folder.path.resolve(ALIVE + aliveAt);
    try {
      if (alive == null || !alive.toFile().renameTo(now.toFile())) {
        OwnerOnly.write(now, new byte[0]);
      }
      alive = now;
    } catch (IOException e) {
      // An earlier sign of life then counts.
    }
  }
}
