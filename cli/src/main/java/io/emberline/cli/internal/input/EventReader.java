package io.emberline.cli.internal.input;

import com.google.common.base.Throwables;
import io.emberline.cli.internal.exit.Failure;
import io.emberline.cli.internal.input.LogScan.Content;
import io.emberline.cli.internal.text.Terminal;
import io.emberline.facets.internal.text.Units;
import io.emberline.transports.internal.queue.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Hands each event in some logs to a consumer, once, and remarks on what it could not read. */
public final class EventReader {
  private final Terminal terminal;
  private final Period period;
  private final Consumer<Event> consumer;
  private final Fingerprints seen = new Fingerprints();
  private boolean withFacets = true;
  private long events;
  private long chosen;
  private long broken;

  public EventReader(Terminal terminal, Period period, Consumer<Event> consumer) {
    this.terminal = terminal;
    this.period = period;
    Consumer<Event> counting =
        event -> {
          chosen++;
          consumer.accept(event);
        };
    this.consumer =
        period
            .since()
            .<Consumer<Event>>map(time -> new SinceFilter(time, counting))
            .orElse(counting);
  }

  /** Reads several times faster for a consumer that seldom calls {@link Event#json}. */
  public EventReader forText() {
    withFacets = period.last().isPresent();
    return this;
  }

  /**
   * Reads files, the files in folders, or standard input (for "-", or if there are no paths).
   *
   * @throws Failure if one cannot be read, or if there is no event in any
   */
  public void read(List<Path> paths) {
    List<LogSource> sources = LogSource.of(paths);
    if (period.last().isPresent()) {
      LastApplications.choose(period.last().getAsInt(), all -> readAll(sources, all), consumer);
    } else {
      readAll(sources, consumer);
    }
    if (chosen == 0) {
      throw new Failure(period.nothingLeft());
    }
  }

  /** Reads the files as they grow, until the thread is interrupted. */
  public void follow(List<Path> paths) {
    if (period.last().isPresent()) {
      throw new Failure("--last needs the end of the input; with --follow, use --since");
    }
    List<LogSource> sources = LogSource.of(paths);
    if (sources.size() == 1 && sources.get(0).isStandardInput()) {
      read(paths);
      return;
    }
    for (LogSource source : sources) {
      if (source.isStandardInput() || source.isFolder()) {
        throw new Failure("cannot follow " + source + "; name files only");
      }
    }
    ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("follow"));
    try {
      // None of them returns, so this waits for the first to fail.
      CompletableFuture.anyOf(
              sources.stream()
                  .map(file -> CompletableFuture.runAsync(() -> followForever(file), threads))
                  .toArray(CompletableFuture<?>[]::new))
          .get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(e.getCause() == null ? e : e.getCause());
      throw new IllegalStateException(e);
    } finally {
      threads.shutdownNow();
    }
  }

  private void readAll(List<LogSource> sources, Consumer<Event> next) {
    // Every path is checked first, so that a mistyped name stops the command before it acts.
    Map<LogSource, List<LogSource>> files = new LinkedHashMap<>();
    sources.forEach(source -> files.put(source, source.files()));
    files.forEach(
        (source, inside) -> {
          if (source.isFolder()) {
            readFolder(source, inside, next);
          } else {
            requireText(source, readFile(source, next));
          }
        });
    if (broken > 0) {
      terminal.remark("skipped " + Units.count(broken, "broken event"));
    }
    if (events == 0) {
      throw new Failure(
          "no events in "
              + sources.stream().map(LogSource::toString).collect(Collectors.joining(", "))
              + (broken > 0
                  ? ""
                  : "; is the listener set in spark.extraListeners, and its output, as JSON, in"
                      + " this log?"));
    }
  }

  /** A folder may hold other things beside logs, so these only get a remark. */
  private void readFolder(LogSource folder, List<LogSource> files, Consumer<Event> next) {
    long before = events;
    boolean eventLogs;
    try {
      eventLogs = SparkEventLogs.rollIn(folder.path());
    } catch (IOException e) {
      throw new Failure("cannot read " + folder, e);
    }
    for (LogSource file : files) {
      Content content = readFile(file, next);
      eventLogs |= content == Content.SPARK_EVENT_LOG;
      if (content == Content.BINARY && !String.valueOf(file.path().getFileName()).startsWith(".")) {
        terminal.remark("skipped " + notText(file));
      }
    }
    if (eventLogs && events == before) {
      throw SparkEventLogs.refusal(folder);
    } else if (eventLogs) {
      terminal.remark(
          "skipped the Spark event logs in " + folder + "; name one to see how to use it");
    }
  }

  private Content readFile(LogSource file, Consumer<Event> next) {
    LogScan scan = new LogScan(file, terminal);
    try (InputStream in =
        file.isStandardInput() ? terminal.input() : Files.newInputStream(file.path())) {
      return scan.read(in, withFacets, event -> accept(event, next));
    } catch (IOException e) {
      throw new Failure("cannot read " + file, e);
    } finally {
      broken += scan.brokenEvents();
    }
  }

  private void followForever(LogSource file) {
    if (Files.notExists(file.path())) {
      terminal.remark("waiting for " + file);
    }
    while (true) {
      try (InputStream in = new GrowingFile(file.path())) {
        LogScan scan = new LogScan(file, terminal);
        requireText(file, scan.read(in, withFacets, event -> accept(event, consumer)));
      } catch (IOException e) {
        throw new Failure("cannot read " + file, e);
      }
      terminal.remark(file + " was truncated or replaced; reading it from its start");
    }
  }

  private synchronized void accept(Event event, Consumer<Event> next) {
    if (seen.add(event.text())) {
      events++;
      next.accept(event);
    }
  }

  private static void requireText(LogSource file, Content content) {
    if (content == Content.SPARK_EVENT_LOG) {
      throw SparkEventLogs.refusal(file);
    }
    if (content == Content.BINARY) {
      throw new Failure("cannot read " + notText(file));
    }
  }

  private static String notText(LogSource file) {
    return file + ": it is neither gzip nor UTF-8 text; unpack it first, or save it as UTF-8";
  }
}
