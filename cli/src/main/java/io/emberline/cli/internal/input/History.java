package io.emberline.cli.internal.input;

import io.emberline.cli.internal.text.Terminal;
import io.emberline.facets.internal.read.Retention;
import io.emberline.facets.internal.read.RunAssembler;
import io.emberline.facets.internal.read.RunParser;
import io.emberline.facets.internal.read.RunRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Reads logs into their runs. */
public final class History {
  /** How many ended runs wait for a late event, when runs are handed on as they end. */
  private static final int HELD_RUNS = 2_000;

  private History() {}

  /**
   * Hands on each run once, in bounded memory. They come in the order in which the logs end them,
   * so an application follows its actions, and those without an ending come last.
   */
  public static void forEach(
      List<Path> logs,
      Period period,
      Retention retention,
      Terminal terminal,
      Consumer<RunRecord> consumer) {
    assemble(
        logs, period, retention, terminal, new RunAssembler(HELD_RUNS, consumer::accept), e -> {});
  }

  /** Every run, by the time at which it ended. The events may be in any order. */
  public static List<RunRecord> read(
      List<Path> logs, Period period, Retention retention, Terminal terminal) {
    return read(logs, period, retention, terminal, event -> {});
  }

  /**
   * The same, and first shows each event that has a run to a caller that needs more than runs keep,
   * or that takes something out of it.
   */
  public static List<RunRecord> read(
      List<Path> logs,
      Period period,
      Retention retention,
      Terminal terminal,
      Consumer<Event> alsoSees) {
    List<RunRecord> runs = new ArrayList<>();
    assemble(
        logs,
        period,
        retention,
        terminal,
        new RunAssembler(Integer.MAX_VALUE, runs::add),
        alsoSees);
    runs.sort(Comparator.comparing(RunRecord::lastSeen));
    return runs;
  }

  private static void assemble(
      List<Path> logs,
      Period period,
      Retention retention,
      Terminal terminal,
      RunAssembler assembler,
      Consumer<Event> alsoSees) {
    RunParser parser = new RunParser(retention);
    Consumer<Event> consumer =
        event -> {
          if (event.hasRun()) {
            alsoSees.accept(event);
            assembler.add(parser.parse(event.json(), event.time()));
          }
        };
    new EventReader(terminal, period, consumer).read(logs);
    assembler.finish();
  }
}
