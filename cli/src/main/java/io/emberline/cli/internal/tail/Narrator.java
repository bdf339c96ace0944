package io.emberline.cli.internal.tail;

import io.emberline.cli.internal.input.Event;
import io.emberline.cli.internal.input.Fingerprints;
import io.emberline.cli.internal.input.Recent;
import io.emberline.cli.internal.runs.DatasetUse;
import io.emberline.cli.internal.runs.Detail;
import io.emberline.cli.internal.runs.Run;
import io.emberline.cli.internal.runs.Volume;
import io.emberline.cli.internal.text.Line;
import io.emberline.cli.internal.text.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides what to print for each event. All that it remembers is bounded. */
final class Narrator {
  /** How many ended runs a late event can still correct. */
  static final int CORRECTABLE_RUNS = 100;

  private static final int OPEN_RUNS = 5_000;
  private static final int OPEN_APPLICATIONS = 200;
  private static final String NO_PARENT = "";

  private final Recent<String, Run> open = new Recent<>(OPEN_RUNS);
  private final Recent<String, Run> correctable = new Recent<>(CORRECTABLE_RUNS);
  private final Fingerprints ended = new Fingerprints();
  private final Recent<String, Summary> summaries = new Recent<>(OPEN_APPLICATIONS);
  private final Terminal terminal;
  private boolean sawRun;
  private boolean printed;

  Narrator(Terminal terminal) {
    this.terminal = terminal;
  }

  synchronized void accept(Event event) {
    if (!event.hasRun()) {
      return;
    }
    sawRun = true;
    Run news = Run.of(event, Detail.FIGURES);
    Run told = correctable.get(news.id());
    if (told != null) {
      correct(told, told.merge(news));
    } else if (!ended.contains(news.id())) {
      advance(Optional.ofNullable(open.remove(news.id())), news);
    }
  }

  /** The input has ended: tells of whatever is still open. */
  synchronized void finish() {
    List<Run> unfinished = new ArrayList<>(open.values());
    unfinished.stream().filter(run -> !run.application()).forEach(this::tell);
    unfinished.stream().filter(Run::application).forEach(this::tell);
    summaries.values().forEach(summary -> print(summary.lines()));
    if (!sawRun) {
      terminal.remark("the events describe only jobs and datasets, no runs; --json prints them");
    }
  }

  private void advance(Optional<Run> before, Run news) {
    Run run = before.map(known -> known.merge(news)).orElse(news);
    if (run.hasEnded()) {
      ended.add(run.id());
      tell(run);
      return;
    }
    open.put(run.id(), run).ifPresent(this::tell);
    if (run.application() && before.isEmpty()) {
      print(List.of(RunText.applicationStart(run)));
    } else if (run.stream() && !rows(run).equals(before.map(Narrator::rows).orElse(List.of()))) {
      print(RunText.progress(run));
    }
  }

  private void tell(Run run) {
    open.remove(run.id());
    if (run.application()) {
      open.values().stream()
          .filter(child -> !child.application() && child.parentId().equals(Optional.of(run.id())))
          .collect(Collectors.toList())
          .forEach(this::tell);
      Summary summary = summaries.remove(run.id());
      print((summary == null ? new Summary(run.job().name()) : summary).lines(run));
    } else {
      print(RunText.ending(run));
      String parent = run.parentId().orElse(NO_PARENT);
      Summary known = summaries.get(parent);
      Summary summary =
          known == null ? new Summary(run.parentName().orElse("runs without a parent")) : known;
      summary.add(run);
      summaries.put(parent, summary).ifPresent(eldest -> print(eldest.lines()));
    }
    correctable.put(run.id(), run);
  }

  /** Some senders end a run twice, or after its application. Only a real change is printed. */
  private void correct(Run told, Run run) {
    if (run.hasEnded()) {
      ended.add(run.id());
    }
    correctable.put(run.id(), run);
    Summary summary = summaries.get(run.parentId().orElse(NO_PARENT));
    if (summary != null) {
      summary.revise(run);
    }
    if (run.status() != told.status() || !volumes(run).equals(volumes(told))) {
      print(RunText.correction(run));
    }
  }

  private static List<Volume> volumes(Run run) {
    return Stream.concat(run.inputs().stream(), run.outputs().stream())
        .map(DatasetUse::volume)
        .collect(Collectors.toList());
  }

  private static List<Long> rows(Run run) {
    return volumes(run).stream()
        .flatMap(volume -> volume.rows().stream().boxed())
        .collect(Collectors.toList());
  }

  private void print(List<Line> paragraph) {
    List<Line> lines = new ArrayList<>(paragraph);
    if (printed) {
      lines.add(0, new Line());
    }
    printed = true;
    terminal.print(lines);
  }
}
