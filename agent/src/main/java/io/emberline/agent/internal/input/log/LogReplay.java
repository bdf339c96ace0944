package io.emberline.agent.internal.input.log;

import io.emberline.agent.internal.SparkConnectors;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.input.log.LogOutcome.Verdict;
import io.emberline.agent.internal.input.log.files.EventLog;
import io.emberline.agent.internal.input.log.files.LogReading;
import io.emberline.agent.internal.input.log.files.UnreadableLog;
import io.emberline.agent.internal.lineage.logged.LoggedLineage;
import io.emberline.agent.internal.lineage.logged.LoggedSettings;
import io.emberline.agent.internal.runs.DriverInfo;
import io.emberline.agent.internal.runs.Emitter;
import io.emberline.agent.internal.runs.ProgramEnd;
import io.emberline.agent.internal.runs.RunOptions;
import io.emberline.agent.internal.runs.RunTracker;
import io.emberline.agent.internal.runs.lookups.LookupPool;
import io.emberline.agent.internal.stores.loading.Extensions;
import io.emberline.agent.internal.stores.rdds.LoggedRdds;
import io.emberline.agent.spi.Connector;
import io.emberline.facets.Problem;
import io.emberline.facets.internal.Loss;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Envelope;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerEvent;

/** Feeds the events of one log to the listener's own run tracking. */
final class LogReplay {
  private static final String GAP = "The event log has a gap here";

  private final LogHeader header;
  private final LogClock clock;
  private final LoggedEvents events;
  private final RunTracker tracker;
  private final Set<Problem> faults = new LinkedHashSet<>();
  private int starts;

  private LogReplay(
      LogHeader header,
      Function<Predicate<String>, LogReading> log,
      ReplayOptions options,
      Consumer<Envelope> destination) {
    this.header = header;
    clock = new LogClock(header.startMillis);
    Settings settings = options.settingsFor(header.settings);
    DriverInfo info = header.application();
    LoggedSettings logged =
        new LoggedSettings(
            header.settings, header.user, header.workingFolder, !header.predates(3, 1));
    Guard guard = new Guard();
    List<Connector> connectors = new SparkConnectors(Extensions.connectors(guard)).all();
    LoggedLineage lineage =
        new LoggedLineage(logged, settings, connectors, LoggedRdds.ofApplication(), log);
    events = new LoggedEvents(RunOptions.sessionKeys(settings), options, lineage::isOwnFrame);
    Consumer<Envelope> counting = event -> starts += event.eventType().equals("START") ? 1 : 0;
    tracker =
        new RunTracker(
            info,
            settings,
            lineage,
            new LookupPool(LookupPool.LIMIT, () -> {}, guard),
            new Emitter(settings, Extensions.facetProviders(guard), counting.andThen(destination)),
            () -> false,
            guard);
    if (header.lacksStart) {
      faults.add(Loss.LOG_LACKS_START.of());
      tracker.eventsLost(clock.now(), GAP);
    }
  }

  /** Sends the events of a log as they are made. Nothing in a log makes it throw. */
  static LogOutcome run(
      EventLog log, ReplayOptions options, Configuration hadoop, Consumer<Envelope> destination) {
    Function<Predicate<String>, LogReading> pass = kinds -> new LogReading(log, hadoop, kinds);
    try (LogReading milestones = pass.apply(LogClock::isMilestone);
        LogReading reading = pass.apply(LoggedEvents::isNeeded)) {
      LogHeader header = LogHeader.of(log, hadoop);
      // A log that has been copied is older than its file.
      return new LogClock(header.startMillis).reaches(options.sinceMillis, milestones)
          ? new LogReplay(header, pass, options, destination).read(reading)
          : new LogOutcome(Verdict.TOO_OLD, "ends before --since.");
    } catch (UnreadableLog e) {
      return new LogOutcome(e.isFault() ? Verdict.FAILED : Verdict.SKIPPED, e.getMessage() + ".");
    } catch (RuntimeException e) {
      return new LogOutcome(Verdict.FAILED, "could not be replayed to its end: " + e);
    }
  }

  private LogOutcome read(LogReading reading) throws UnreadableLog {
    for (SparkListenerEvent event = reading.next(); event != null; event = reading.next()) {
      if (reading.takeGap()) {
        tracker.eventsLost(clock.now(), GAP);
        events.inProgress.gap();
      }
      if (event instanceof SparkListenerApplicationEnd) {
        noteOnApplication(reading);
        end((SparkListenerApplicationEnd) event);
        return outcome();
      }
      accept(event);
    }
    faults.add(Loss.LOG_LACKS_END.of());
    noteOnApplication(reading);
    tracker.leaveOpen(clock.now());
    return outcome();
  }

  private void accept(SparkListenerEvent event) {
    try {
      clock.see(event);
      tracker.accept(events.captured(event, clock.now()));
    } catch (RuntimeException e) {
      faults.add(Loss.STRANGE_EVENT.of(event.getClass().getSimpleName()));
    }
  }

  private void end(SparkListenerApplicationEnd stop) {
    tracker.endOpenRuns(stop.time(), false, Duration.ZERO, events.inProgress::includes);
    tracker.endApplication(
        Objects.requireNonNullElse(
            ProgramEnd.of(stop),
            ProgramEnd.unseen("An event log does not say how the program ended.")));
  }

  private void noteOnApplication(LogReading reading) {
    reading.notes().forEach(note -> faults.add(Loss.FAULT_IN_LOG.of(note)));
    faults.forEach(tracker::noteOnApplication);
    tracker.noteOnApplication(Loss.NEVER_LOGGED.of());
    if (events.hasInferredEndings()) {
      tracker.noteOnApplication(Loss.INFERRED_ENDINGS.of());
    }
  }

  private LogOutcome outcome() {
    StringBuilder remark =
        new StringBuilder("gave " + ReplayProgress.counted(starts - 1, "action"))
            .append(" of '")
            .append(header.settings.getOrDefault("spark.app.name", "unknown"))
            .append("'.");
    faults.forEach(fault -> remark.append(' ').append(fault.message()).append('.'));
    return new LogOutcome(Verdict.REPLAYED, remark.toString());
  }
}
