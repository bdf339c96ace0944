package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.DeliveryLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Turns the {@link RunNotes} of a dead driver into ABORT events behind its other records. The notes
 * go last, so the work can be cut short and done again.
 */
public final class OrphanedRuns {
  private static final Pattern NOTE =
      Pattern.compile("(\\d{1,18})-[-\\p{XDigit}]{36}" + Pattern.quote(RunNotes.SUFFIX));
  private static final Pattern ALIVE = Pattern.compile(RunNotes.ALIVE + "(\\d{1,18})");

  private final Spool spool;
  private final SpoolFolder folder;
  private final NavigableMap<Long, Path> notes = new TreeMap<>();
  private Instant lastSignOfLife = Instant.EPOCH;

  private OrphanedRuns(Spool spool, SpoolFolder folder) {
    this.spool = spool;
    this.folder = folder;
    for (String name : folder.names()) {
      Matcher note = NOTE.matcher(name);
      Matcher alive = ALIVE.matcher(name);
      if (note.matches()) {
        notes.put(Long.parseLong(note.group(1)), folder.path.resolve(name));
      } else if (alive.matches()) {
        livedAt(Instant.ofEpochMilli(Long.parseLong(alive.group(1))));
      }
    }
  }

  /**
   * Ends the open runs of a folder that the caller has claimed, and returns their number.
   *
   * @param goesOn whether a living driver has taken up a run under the same id
   */
  public static int end(Spool spool, SpoolFolder folder, Predicate<UUID> goesOn, DeliveryLog log) {
    OrphanedRuns orphans = new OrphanedRuns(spool, folder);
    try {
      return orphans.notes.isEmpty() ? 0 : orphans.end(goesOn);
    } catch (IOException e) { // the other records are still to be sent, which may free the disk
      log.warn("orphaned runs", "Cannot yet end the runs of a driver that died: " + e);
      return 0;
    }
  }

  private int end(Predicate<UUID> goesOn) throws IOException {
    List<SpooledEvent> records = folder.events();
    Map<UUID, AbortEvent> open = new LinkedHashMap<>();
    for (Path note : notes.descendingMap().values()) {
      try {
        Envelope last = SpoolRecord.decode(Files.readAllBytes(note));
        if (goesOn.test(last.runId()) || hasEnding(records, last.runId())) {
          Files.delete(note); // at once, since the ending may be sent even if the rest fails
        } else if (!open.containsKey(last.runId())) {
          open.put(last.runId(), new AbortEvent(last));
        }
      } catch (SpoolRecord.Damaged e) {
        // The driver died while it wrote this one, before its event could be sent.
      }
    }
    open.values().forEach(run -> livedAt(run.lastHeardOf()));
    long sequence = records.isEmpty() ? 0 : records.get(records.size() - 1).sequence;
    for (AbortEvent run : actionsFirst(open)) {
      Envelope abort = run.at(lastSignOfLife);
      byte[] record = SpoolRecord.encode(abort);
      SpooledEvent spooled = SpooledEvent.inMemory(++sequence, abort, record.length);
      spool.store(spooled, record, folder);
      DiskSync.now(spooled.fileIn(folder));
    }
    for (Path note : notes.values()) {
      Files.deleteIfExists(note);
    }
    return open.size();
  }

  private static boolean hasEnding(List<SpooledEvent> records, UUID run) throws IOException {
    for (SpooledEvent spooled : records) {
      if (spooled.isEnding() && spooled.runId().equals(run) && spooled.load() != null) {
        return true;
      }
    }
    return false;
  }

  /** Where no run names its parent, the order stays newest first, which also does. */
  private static List<AbortEvent> actionsFirst(Map<UUID, AbortEvent> open) {
    Set<String> parents =
        open.values().stream().map(AbortEvent::parentId).collect(Collectors.toSet());
    List<AbortEvent> runs = new ArrayList<>(open.values());
    runs.sort(Comparator.comparing(run -> parents.contains(run.runId())));
    return runs;
  }

  private void livedAt(Instant time) {
    lastSignOfLife = Collections.max(List.of(lastSignOfLife, time));
  }
}
