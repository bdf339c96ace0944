package io.emberline.cli.internal.check;

import com.google.common.collect.Iterables;
import io.emberline.facets.internal.read.DatasetUse;
import io.emberline.facets.internal.read.RunRecord;
import java.util.List;

/** The time that some runs took, and the rows that they read and wrote. */
public final class Effort {
  final List<RunRecord> runs;
  final long millis;
  final double rows;

  public Effort(List<RunRecord> runs, long millis) {
    this.runs = runs;
    this.millis = Math.max(1, millis);
    double sum = 1;
    for (RunRecord run : runs) {
      for (DatasetUse use : Iterables.concat(run.inputs(), run.outputs())) {
        sum += (double) use.volume().rows().orElse(0);
      }
    }
    rows = sum;
  }

  /** More rows excuse as much more time. Fewer promise nothing, since much time is fixed. */
  double load(double usualRows) {
    return Math.max(1, rows / usualRows);
  }
}
