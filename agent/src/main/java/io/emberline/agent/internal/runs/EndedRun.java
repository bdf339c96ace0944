package io.emberline.agent.internal.runs;

import com.google.auto.value.AutoValue;
import java.util.Objects;

/** A run that has ended, with all that will ever be known of it. */
@AutoValue
abstract class EndedRun {
  abstract Run run();

  abstract Ending ending();

  abstract long startMillis();

  abstract long endMillis();

  abstract Footprint footprint();

  final long millis() {
    return endMillis() - startMillis();
  }

  static EndedRun of(Run run, Ending ending, long start, long end, Footprint summary) {
    long first = Math.min(start, Objects.requireNonNullElse(summary.startMillis(), start));
    return new AutoValue_EndedRun(run, ending, Math.min(first, end), end, summary);
  }
}
