package io.emberline.cli.internal.input;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.emberline.cli.internal.exit.Failure;
import io.emberline.cli.internal.text.Terminal;
import io.emberline.runs.internal.text.Units;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Hands each event in some logs to a consumer, once, and remarks on what it could not read. */
public final class EventReader {
  private static final Path STANDARD_INPUT = Path.of("-");

  private final Terminal terminal;
  private final Period period;
  private final Consumer<Event> consumer;
  private final Fingerprints seen = new Fingerprints();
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

  /**
   * Reads files, the files in folders, or standard input (for "-", or if there are no paths).
   *
   * @throws Failure if one cannot be read, or if there is no event in any
   */
  public void read(List<Path> paths) {
    if (period.last().isPresent()) {
      LastApplications.choose(period.last().getAsInt(), all -> readAll(paths, all), consumer);
    } else {
      readAll(paths, consumer);
    }
    if (chosen == 0 && period.isLimited()) {
      throw new Failure(period.nothingLeft());
    }
  }

  private void readAll(List<Path> paths, Consumer<Event> next) {
    List<Path> named = paths.isEmpty() ? List.of(STANDARD_INPUT) : paths;
    for (Path file : files(named)) {
      try (InputStream in =
          file.equals(STANDARD_INPUT) ? terminal.input() : Files.newInputStream(file)) {
        scan(name(file), in, next);
      } catch (IOException e) {
        throw new Failure("cannot read " + name(file), e);
      }
    }
    if (broken > 0) {
      terminal.remark("skipped " + Units.count(broken, "broken event"));
    }
    if (events == 0) {
      throw new Failure(
          "no events in "
              + named.stream().map(EventReader::name).collect(Collectors.joining(", "))
              + (broken > 0
                  ? ""
                  : "; is the listener set in spark.extraListeners, and its output in this log?"));
    }
  }

  /** Reads the files as they grow, until the thread is interrupted. */
  public void follow(List<Path> paths) {
    if (period.last().isPresent()) {
      throw new Failure("--last needs the end of the input; with --follow, use --since");
    }
    if (paths.isEmpty() || paths.equals(List.of(STANDARD_INPUT))) {
      read(paths);
      return;
    }
    for (Path path : paths) {
      if (path.equals(STANDARD_INPUT) || Files.isDirectory(path)) {
        throw new Failure("cannot follow " + name(path) + "; name files only");
      }
    }
    ExecutorService threads =
        Executors.newCachedThreadPool(
            new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat("emberline-follow-%d")
                .build());
    try {
      // None of them returns, so this waits for the first to fail.
      CompletableFuture.anyOf(
              paths.stream()
                  .map(path -> CompletableFuture.runAsync(() -> followForever(path), threads))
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

  private void followForever(Path file) {
    if (Files.notExists(file)) {
      terminal.remark("waiting for " + file);
    }
    while (true) {
      try (InputStream in = new GrowingFile(file)) {
        scan(name(file), in, consumer);
      } catch (IOException e) {
        throw new Failure("cannot read " + file, e);
      }
      terminal.remark(file + " was truncated or replaced; reading it from its start");
    }
  }

  private void scan(String name, InputStream in, Consumer<Event> next) throws IOException {
    Problems problems =
        new Problems() {
          @Override
          public void brokenEvent(long line, String reason) {
            countBroken();
            terminal.remark(name + ", line " + line + ": broken event: " + reason);
          }

          @Override
          public void longLine(long line) {
            terminal.remark(name + ", line " + line + ": " + LineLimit.MESSAGE);
          }
        };
    Lines finder =
        new IndentedJson(new EventFinder(event -> accept(event, next), problems), problems);
    Lines steps = new ContainerLines(new Decorations(finder), problems);
    try {
      new LineSplitter(steps, problems).read(Decoding.toUtf8(in));
    } catch (EOFException e) {
      terminal.remark(name + ": the compressed data is cut off; read what was there");
    }
  }

  private synchronized void countBroken() {
    broken++;
  }

  private synchronized void accept(Event event, Consumer<Event> next) {
    if (!seen.contains(event.text())) {
      seen.add(event.text());
      events++;
      next.accept(event);
    }
  }

  /** Checks every path first, so that a mistyped name stops the command before it does anything. */
  private static List<Path> files(List<Path> paths) {
    List<Path> files = new ArrayList<>();
    for (Path path : paths) {
      try {
        if (path.equals(STANDARD_INPUT)) {
          files.add(path);
        } else if (Files.isDirectory(path)) {
          try (Stream<Path> inside = Files.list(path)) {
            inside.filter(Files::isRegularFile).sorted().forEach(files::add);
          }
        } else {
          path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
          files.add(path);
        }
      } catch (IOException e) {
        throw new Failure("cannot read " + path, e);
      }
    }
    return files;
  }

  private static String name(Path path) {
    return path.equals(STANDARD_INPUT) ? "standard input" : path.toString();
  }
}
