package io.emberline.cli.internal.report;

import com.google.auto.value.AutoValue;

/** A box of the graph. It is as large as its title needs, so that no name is cut short. */
@AutoValue
abstract class GraphBox {
  // In pixels, as the page's lineage.css sets a box: a title in a fixed-width font, and two lines.
  private static final double CHARACTER_WIDTH = 7.3;
  private static final int LINE_HEIGHT = 16;
  private static final int SIDES = 22;
  private static final int ALL_BUT_THE_TITLE = 46;
  private static final int LEAST_WIDTH = 160;
  private static final int MOST_CHARACTERS = 30;

  /** From here on, many characters are twice as wide as a Latin one. */
  private static final int FIRST_WIDE_CHARACTER = 0x1100;

  static GraphBox ofDataset(int dataset, String title) {
    return new AutoValue_GraphBox("dataset", dataset, title);
  }

  static GraphBox ofJob(int job, String title) {
    return new AutoValue_GraphBox("job", job, title);
  }

  /** The field of the page's {@code Box} that holds the position. */
  abstract String kind();

  /** Among the index's datasets or jobs. */
  abstract int position();

  abstract String title();

  int width() {
    int perLine = (characters() + lines() - 1) / lines();
    return Math.max(LEAST_WIDTH, (int) Math.ceil(perLine * CHARACTER_WIDTH) + SIDES);
  }

  int height() {
    return ALL_BUT_THE_TITLE + lines() * LINE_HEIGHT;
  }

  private int lines() {
    return Math.max(1, (characters() + MOST_CHARACTERS - 1) / MOST_CHARACTERS);
  }

  private int characters() {
    return title().codePoints().map(point -> point < FIRST_WIDE_CHARACTER ? 1 : 2).sum();
  }
}
