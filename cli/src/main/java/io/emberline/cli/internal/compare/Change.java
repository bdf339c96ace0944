package io.emberline.cli.internal.compare;

import io.emberline.cli.internal.flows.SchemaChanges;
import io.emberline.cli.internal.flows.Writes;
import io.emberline.facets.internal.read.Total;
import io.emberline.facets.internal.text.Line;
import io.emberline.facets.internal.text.Style;
import io.emberline.facets.internal.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongFunction;

/** One output dataset in the old log and in the new one. */
final class Change {
  private final String location;
  private final Writes before;
  private final Writes after;

  Change(String location, Writes before, Writes after) {
    this.location = location;
    this.before = before;
    this.after = after;
  }

  /** Why this dataset fails the limit, if it does. */
  Optional<String> violation(Percentage limit) {
    if (isMissing()) {
      return Optional.of(location + " is missing");
    }
    OptionalLong oldRows = before.rows().exact();
    OptionalLong newRows = after.rows().exact();
    if (oldRows.isPresent() && newRows.isEmpty() && after.exists()) {
      return Optional.of(
          location + ": its rows were measured in the old log, but not in the new one");
    }
    if (oldRows.isEmpty()
        || newRows.isEmpty()
        || !limit.isExceededByDrop(oldRows.getAsLong(), newRows.getAsLong())) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            Locale.ROOT,
            "%s went from %,d to %,d rows (%s), a drop of more than %s",
            location,
            oldRows.getAsLong(),
            newRows.getAsLong(),
            Percentage.change(oldRows.getAsLong(), newRows.getAsLong()),
            limit));
  }

  /** Why no limit can be applied to this dataset, if so. */
  Optional<String> blindSpot() {
    boolean oldKnown = before.rows().exact().isPresent();
    boolean newKnown = after.rows().exact().isPresent();
    if (!before.exists() || !after.exists() || oldKnown) {
      return Optional.empty();
    }
    String where = newKnown ? "the old log" : "either log";
    return Optional.of(location + ": its rows were not measured in " + where);
  }

  List<Line> lines() {
    Line heading = Line.of(Style.STRONG, location);
    if (isMissing()) {
      heading.add("  ").add(Style.BAD, "MISSING");
    } else if (after.exists() && !before.exists()) {
      heading.add("  ").add(Style.GOOD, "NEW");
    }
    if (!after.caveat().isEmpty()) {
      heading.add(Style.WARNING, "  (" + after.caveat() + ")");
    }
    List<Line> lines = new ArrayList<>(List.of(heading));
    if (before.exists() || after.exists()) {
      Line rows = figure("rows", before.rows(), after.rows(), Units::number);
      if (before.countsChanges() || after.countsChanges()) {
        rows.add(Style.FAINT, "  (inserted, updated or deleted)");
      }
      lines.add(rows);
      lines.add(figure("bytes", before.bytes(), after.bytes(), Units::bytes));
      lines.add(figure("time", before.millis(), after.millis(), Units::duration));
    }
    if (before.writes() > 1 || after.writes() > 1) {
      lines.add(pair("writes", Units.number(before.writes()), Units.number(after.writes())));
    }
    if (before.exists() && after.exists()) {
      schema(lines);
    }
    return lines;
  }

  private boolean isMissing() {
    return before.exists() && !after.exists();
  }

  private void schema(List<Line> into) {
    String label = "  schema  ";
    if (before.columns().isEmpty() || after.columns().isEmpty()) {
      into.add(Line.of(label).add(Style.FAINT, "not known"));
      return;
    }
    List<String> changes = SchemaChanges.between(before.columns(), after.columns());
    if (before.columns().equals(after.columns())) {
      into.add(Line.of(label).add(Style.FAINT, "same"));
    } else if (changes.isEmpty()) {
      into.add(Line.of(label).add(Style.WARNING, "same columns in another order"));
    }
    for (String change : changes) {
      into.add(Line.of(label).add(Style.WARNING, change));
      label = " ".repeat(label.length());
    }
  }

  private static Line figure(String label, Total before, Total after, LongFunction<String> unit) {
    Line line = pair(label, before.format(unit), after.format(unit));
    if (before.exact().isPresent() && after.exact().isPresent()) {
      long from = before.exact().getAsLong();
      long to = after.exact().getAsLong();
      line.add(from == to ? Style.FAINT : Style.STRONG, Percentage.change(from, to));
    }
    return line;
  }

  private static Line pair(String label, String before, String after) {
    return Line.of(String.format(Locale.ROOT, "  %-6s %14s -> %-14s ", label, before, after));
  }
}
