package io.emberline.agent.internal.runs;

import com.google.auto.value.AutoValue;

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
    return new AutoValue_EndedRun(run, ending, Math.min(start, end), end, summary);
  }
}
