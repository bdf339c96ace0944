package io.emberline.cli.internal.tail;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.emberline.cli.internal.runs.DatasetUse;
import io.emberline.cli.internal.runs.Finding;
import io.emberline.cli.internal.runs.Run;
import io.emberline.cli.internal.runs.Status;
import io.emberline.cli.internal.runs.Volume;
import io.emberline.cli.internal.text.Line;
import io.emberline.cli.internal.text.Style;
import io.emberline.cli.internal.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** One run as a paragraph. Figures come before names, so that they line up from run to run. */
final class RunText {
  private static final int LABEL_WIDTH = 10;
  private static final int NOTE_WIDTH = 88;

  private RunText() {}

  static Line applicationStart(Run application) {
    return Line.of(Style.STRONG, "== " + application.job().name())
        .add(" started ")
        .add(Units.moment(application.start().orElse(application.lastSeen())));
  }

  static List<Line> ending(Run run) {
    return paragraph(run, status(run.status()), "");
  }

  static List<Line> correction(Run run) {
    return paragraph(run, status(run.status()), "  (corrected by a later event)");
  }

  static List<Line> progress(Run run) {
    return paragraph(run, Line.of(Style.STRONG, "RUNNING"), "");
  }

  static Line status(Status status) {
    Style style = status == Status.COMPLETE ? Style.GOOD : Style.WARNING;
    return Line.of(status == Status.FAIL ? Style.BAD : style, status.name());
  }

  /** The error, the findings and the gaps. */
  static List<Line> notes(Run run) {
    List<Line> lines = new ArrayList<>();
    run.error().ifPresent(error -> note(lines, Style.BAD, "error", error));
    run.cause().ifPresent(cause -> note(lines, Style.BAD, "cause", cause));
    for (Finding finding : run.findings()) {
      note(lines, Style.WARNING, finding.kind(), place(finding) + finding.message());
    }
    run.gaps().forEach(gap -> note(lines, Style.WARNING, "left out", gap));
    return lines;
  }

  private static List<Line> paragraph(Run run, Line status, String remark) {
    Line heading = Line.of(Style.FAINT, Units.clock(run.lastSeen())).add("  ").add(status);
    OptionalLong millis = run.stream() ? run.millisSoFar() : run.millis();
    millis.ifPresent(
        time ->
            heading
                .add(run.status() == Status.COMPLETE ? " in " : " after ")
                .add(Units.duration(time)));
    List<Line> lines = new ArrayList<>();
    lines.add(heading.add("  ").add(Style.STRONG, run.job().name()).add(Style.FAINT, remark));
    run.inputs().forEach(input -> lines.add(dataset("read", input)));
    run.outputs()
        .forEach(output -> lines.add(dataset(run.hasCommitted() ? "wrote" : "target", output)));
    lines.addAll(notes(run));
    return lines;
  }

  private static Line dataset(String verb, DatasetUse use) {
    Volume volume = use.volume();
    Line line =
        Line.of("  " + Strings.padEnd(verb, 6, ' '))
            .add(figure(Style.STRONG, counted(volume.rows(), "row"), 19))
            .add(
                figure(
                    Style.PLAIN,
                    volume.bytes().stream().mapToObj(Units::bytes).findAny().orElse(Units.ABSENT),
                    11))
            .add(figure(Style.PLAIN, counted(volume.files(), "file"), 12))
            .add("  " + use.name().location());
    List<String> remarks = new ArrayList<>();
    use.table()
        .filter(table -> !table.equals(use.name().name()))
        .ifPresent(table -> remarks.add("table " + table));
    use.lifecycle().ifPresent(change -> remarks.add(change.toLowerCase(Locale.ROOT)));
    use.rowChanges().ifPresent(remarks::add);
    return remarks.isEmpty()
        ? line
        : line.add(Style.FAINT, "  (" + String.join("; ", remarks) + ")");
  }

  /** A singular noun is padded, to keep the digits in line with those above. */
  private static String counted(OptionalLong count, String noun) {
    return count.isEmpty()
        ? Units.ABSENT
        : Units.count(count.getAsLong(), noun) + (count.getAsLong() == 1 ? " " : "");
  }

  private static Line figure(Style style, String text, int width) {
    return Line.of(" ".repeat(Math.max(1, width - text.length())))
        .add(text.equals(Units.ABSENT) ? Style.FAINT : style, text);
  }

  /** The stage, unless the message names it. */
  private static String place(Finding finding) {
    if (finding.stageId().isEmpty()) {
      return "";
    }
    String stage = "stage " + finding.stageId().getAsLong();
    return finding.message().toLowerCase(Locale.ROOT).contains(stage) ? "" : stage + ": ";
  }

  private static void note(List<Line> into, Style style, String label, String message) {
    Line line = Line.of("  ").add(style, Strings.padEnd(label, LABEL_WIDTH - 1, ' '));
    int width = 0;
    for (String word : Splitter.on(' ').omitEmptyStrings().split(message)) {
      if (width > 0 && width + word.length() >= NOTE_WIDTH) {
        into.add(line);
        line = Line.of(" ".repeat(LABEL_WIDTH + 1));
        width = 0;
      }
      line.add(" " + word);
      width += word.length() + 1;
    }
    into.add(line);
  }
}
