package io.emberline.transports.internal;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.routes.Route;
import io.emberline.transports.internal.routes.WaitingRouter;
import io.emberline.transports.internal.spool.Spool;
import io.emberline.transports.internal.spool.SpoolFolder;
import io.emberline.transports.internal.spool.SpooledEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Sends stored events on the caller's thread, as fast as the destination takes them.
 *
 * <p>It gives up when no event has moved for {@code shutdown.timeout}. Bad settings raise an {@link
 * IllegalArgumentException} that names the key: nothing falls back to the console.
 */
public final class Resend {
  private static final int CHUNK_EVENTS = 500;
  private static final int MAX_STALLED_FOLDERS = 3;
  private static final long CHUNK_BYTES = 8L << 20;

  /** What became of the events. With several destinations, each event counts once. */
  public static final class Report {
    private String destination = "";
    private long sent;
    private long refused;
    private long undelivered;
    private long damaged;
    private long setAside;
    private int busyFolders;

    private Report() {}

    /** Names the destinations, without credentials. */
    public String destination() {
      return destination;
    }

    /** Events that every destination accepted. They have left the spool. */
    public long sent() {
      return sent;
    }

    /** Events that a destination kept refusing. Those from a spool are set aside in it. */
    public long refused() {
      return refused;
    }

    /** Events that did not get through or were not tried. Those from a spool stay in it. */
    public long undelivered() {
      return undelivered;
    }

    /** Torn or corrupt records, now removed. */
    public long damaged() {
      return damaged;
    }

    /** Events that had been set aside before and were not asked for. */
    public long setAside() {
      return setAside;
    }

    /** Folders that were left alone because their applications are still running. */
    public int busyFolders() {
      return busyFolders;
    }
  }

  private final Report report = new Report();
  private final Set<Envelope> refused = new HashSet<>();
  private final Set<Envelope> undelivered = new HashSet<>();
  private final Duration patience;
  private final EventSink sink;
  private boolean isStalled;

  private Resend(Settings settings, boolean transforms) {
    patience = settings.get(Keys.SHUTDOWN_TIMEOUT);
    WaitingRouter router =
        new WaitingRouter(
            settings,
            new DeliveryLog(settings),
            patience,
            transforms,
            refused::addAll,
            undelivered::addAll);
    List<Route> routes = router.routes();
    report.destination = Route.describe(routes);
    sink = router.open(routes);
  }

  /** Returns the spool folder that an application with these settings uses. */
  public static Path spoolFolder(Settings settings) {
    return Spool.directory(settings).toPath();
  }

  /** Sends events in order, and reads on only as they are accepted. */
  public static Report events(Iterator<Envelope> events, Settings settings) {
    Resend resend = new Resend(settings, true);
    try {
      while (events.hasNext()) {
        List<Envelope> chunk = new ArrayList<>();
        for (long bytes = 0; hasRoom(chunk.size(), bytes) && events.hasNext(); ) {
          Envelope event = events.next();
          chunk.add(event);
          bytes += event.json().length;
        }
        resend.send(chunk);
      }
    } finally {
      resend.sink.close(Deadline.after(resend.patience));
    }
    return resend.report;
  }

  /**
   * Sends what ended applications left in a spool, whichever destination they had. The events were
   * transformed before they were spooled, so a transformer in the settings is passed by.
   */
  public static Report spool(Path folder, boolean includeSetAside, Settings settings)
      throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new NoSuchFileException(folder.toString());
    }
    Spool spool = new Spool(folder.toFile());
    if (spool.holdsOthersFolders()) {
      new DeliveryLog(settings)
          .warn(folder + " holds events of another user, who must resend them");
    }
    Resend resend = new Resend(settings, false);
    List<SpoolFolder> folders = new ArrayList<>();
    try {
      // Those set aside go first, as they came before what is still waiting in their runs.
      for (SpoolFolder aside : spool.setAside(destination -> true)) {
        if (includeSetAside) {
          folders.add(aside);
        } else {
          resend.report.setAside += aside.events().size();
        }
      }
      folders.addAll(spool.adopt(destination -> true, () -> resend.report.busyFolders++));
      int stalledInARow = 0;
      for (SpoolFolder each : folders) {
        // One bad event stalls its folder, and no run spans two. Several in a row mean an outage.
        resend.isStalled = stalledInARow >= MAX_STALLED_FOLDERS;
        resend.send(each, spool);
        stalledInARow = resend.isStalled ? stalledInARow + 1 : 0;
      }
    } finally {
      folders.forEach(SpoolFolder::release);
      resend.sink.close(Deadline.after(resend.patience));
    }
    return resend.report;
  }

  private void send(SpoolFolder folder, Spool spool) throws IOException {
    Iterator<SpooledEvent> events = folder.events().iterator();
    while (events.hasNext()) {
      Map<Envelope, SpooledEvent> chunk = load(events);
      boolean tried = send(new ArrayList<>(chunk.keySet()));
      for (Map.Entry<Envelope, SpooledEvent> entry : chunk.entrySet()) {
        boolean wasRefused = refused.contains(entry.getKey());
        if (!tried || undelivered.contains(entry.getKey()) || (wasRefused && folder.isSetAside())) {
          continue;
        }
        if (wasRefused) {
          spool.setAside(entry.getKey(), folder);
        }
        entry.getValue().delete();
      }
    }
  }

  private Map<Envelope, SpooledEvent> load(Iterator<SpooledEvent> events) {
    Map<Envelope, SpooledEvent> chunk = new LinkedHashMap<>();
    for (long bytes = 0; hasRoom(chunk.size(), bytes) && events.hasNext(); ) {
      SpooledEvent spooled = events.next();
      Envelope event;
      try {
        event = spooled.load();
      } catch (IOException unreadable) {
        report.undelivered++;
        continue;
      }
      if (event == null) {
        report.damaged++;
        spooled.delete();
      } else {
        chunk.put(event, spooled);
        bytes += event.json().length;
      }
    }
    return chunk;
  }

  /** Says whether it tried: after one failure it sends no more, which keeps each run's order. */
  private boolean send(List<Envelope> chunk) {
    if (isStalled) {
      report.undelivered += chunk.size();
      return false;
    }
    refused.clear();
    undelivered.clear();
    sink.write(chunk);
    refused.removeAll(undelivered);
    int failed = Math.min(chunk.size(), undelivered.size());
    int rejected = Math.min(chunk.size() - failed, refused.size());
    isStalled = failed > 0;
    report.undelivered += failed;
    report.refused += rejected;
    report.sent += chunk.size() - failed - rejected;
    return true;
  }

  private static boolean hasRoom(int events, long bytes) {
    return events < CHUNK_EVENTS && bytes < CHUNK_BYTES;
  }
}
