package io.emberline.cli.internal.report;

import io.emberline.facets.Volume;
import io.emberline.runs.internal.model.Total;
import io.emberline.runs.internal.text.Units;
import java.util.ArrayList;
import java.util.List;

/** What a job read from a dataset or wrote to it, over all of its runs. */
final class Edge {
  static final int LABEL_HEIGHT = 30;

  final Node from;
  final Node to;

  /** Once laid out: x and y of each point on the line, and the centre of the label. */
  final List<Double> route = new ArrayList<>();

  double labelX;
  double labelY;

  private final Total rows = new Total();
  private final Total bytes = new Total();
  private final Total files = new Total();
  private boolean moved;

  Edge(Node from, Node to) {
    this.from = from;
    this.to = to;
  }

  void add(Volume volume) {
    moved = true;
    rows.add(volume.rows());
    bytes.add(volume.bytes());
    files.add(volume.files());
  }

  /** False for a write that no run committed. */
  boolean moved() {
    return moved;
  }

  /** Up to two lines, with only what was measured. */
  List<String> label() {
    List<String> size = new ArrayList<>();
    if (bytes.isMeasured()) {
      size.add(bytes.format(Units::bytes));
    }
    if (files.isMeasured()) {
      size.add(files.format(count -> Units.count(count, "file")));
    }
    List<String> lines = new ArrayList<>();
    if (rows.isMeasured()) {
      lines.add(rows.format(count -> Units.count(count, "row")));
    }
    if (!size.isEmpty()) {
      lines.add(String.join(", ", size));
    }
    return lines;
  }

  /** An estimate; the rows are set in bold. */
  int labelWidth() {
    return label().stream()
        .mapToInt(line -> (int) (line.length() * (line.contains("row") ? 7.3 : 5.7)) + 8)
        .max()
        .orElse(0);
  }
}
