package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.input.capture.Snapshot;
import io.emberline.facets.DatasetName;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The datasets of one run, as they become known. */
public interface RunLineage {
  /** Takes the starts, updates and ends of the run's executions, and the starts of its jobs. */
  default void accept(Snapshot snapshot) {}

  /** Returns what the run will do, or null while that is not certain and START must wait. */
  default @Nullable Footprint planned() {
    return null;
  }

  /**
   * Returns what the run did. It is known at once, or when its look-ups have been answered or given
   * up, and always on the listener's thread.
   */
  CompletableFuture<Footprint> settle(boolean hasSucceeded);

  /** Has the last word on what the ended run did, now with its stages. */
  default Footprint conclude(Footprint footprint, boolean hasSucceeded) {
    return footprint;
  }

  /** Whether a run that awaits its look-ups has this among its outputs. */
  default boolean writes(DatasetName dataset) {
    return false;
  }
}
