package io.emberline.cli.internal.resend;

import io.emberline.runs.internal.text.Line;
import io.emberline.runs.internal.text.Style;
import io.emberline.runs.internal.text.Units;
import io.emberline.transports.internal.Resend;
import java.util.ArrayList;
import java.util.List;

/** What became of the events, over all logs and spools. */
final class Tally {
  private String destination = "";
  private long sent;
  private long refused;
  private long undelivered;
  private long damaged;
  private long setAside;
  private long busyFolders;

  void add(Resend.Report report) {
    destination = report.destination();
    sent += report.sent();
    refused += report.refused();
    undelivered += report.undelivered();
    damaged += report.damaged();
    setAside += report.setAside();
    busyFolders += report.busyFolders();
  }

  void addUntried(long events) {
    undelivered += events;
  }

  boolean isStuck() {
    return undelivered > 0;
  }

  boolean allArrived() {
    return refused + undelivered + damaged == 0;
  }

  List<Line> lines() {
    List<Line> lines = new ArrayList<>();
    lines.add(Line.of("Sent " + Units.count(sent, "event") + " to " + destination));
    note(lines, Style.BAD, "Refused", refused, "event", "");
    note(lines, Style.BAD, "Not delivered", undelivered, "event", "");
    note(lines, Style.BAD, "Damaged", damaged, "record", ", now removed from the spool");
    note(lines, Style.WARNING, "Refused earlier", setAside, "event", "; --refused tries again");
    note(lines, Style.WARNING, "Left alone", busyFolders, "running application", "");
    return lines;
  }

  private static void note(
      List<Line> into, Style style, String label, long count, String noun, String rest) {
    if (count > 0) {
      into.add(Line.of(style, label + ":").add(" " + Units.count(count, noun) + rest));
    }
  }
}
