package io.emberline.agent.internal.runs;

import com.google.auto.value.AutoValue;

/** A run that has ended, with all that will ever be known of it. */
@AutoValue
abstract class RunResult {
  abstract Run run();

  abstract Ending ending();

  abstract long startMillis();

  abstract long endMillis();

  abstract RunSummary summary();

  final long millis() {
    return endMillis() - startMillis();
  }

  static RunResult of(Run run, Ending ending, long start, long end, RunSummary summary) {
    return new AutoValue_RunResult(run, ending, Math.min(start, end), end, summary);
  }
}
