package io.emberline.facets.internal.text;

import java.util.ArrayList;
import java.util.List;

/** Columns as wide as their widest cell, under a heading. */
public final class Table {
  private final List<Line> headings = new ArrayList<>();
  private final List<Boolean> alignRight = new ArrayList<>();
  private final List<List<Line>> rows = new ArrayList<>();

  public Table textColumn(String heading) {
    return column(heading, false);
  }

  public Table numberColumn(String heading) {
    return column(heading, true);
  }

  public void add(Line... cells) {
    rows.add(List.of(cells));
  }

  public List<Line> lines(String indent) {
    List<List<Line>> all = new ArrayList<>(rows);
    all.add(0, headings);
    int[] widths = new int[headings.size()];
    for (List<Line> row : all) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], row.get(i).width());
      }
    }
    List<Line> lines = new ArrayList<>();
    for (List<Line> row : all) {
      Line line = Line.of(indent);
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(widths[i] - row.get(i).width());
        if (alignRight.get(i)) {
          line.add(padding).add(row.get(i));
        } else {
          line.add(row.get(i)).add(padding);
        }
        line.add("  ");
      }
      lines.add(line);
    }
    return lines;
  }

  private Table column(String heading, boolean right) {
    headings.add(Line.of(Style.FAINT, heading));
    alignRight.add(right);
    return this;
  }
}
