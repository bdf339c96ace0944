package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.Footprint.Effect;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.Loss;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds up the reads or the writes of a run, and those that the log leaves nameless. */
final class UseTally {
  private final Map<DatasetName, Dataset> datasets = new LinkedHashMap<>();
  private final Map<String, @Nullable Volume> gaps = new LinkedHashMap<>();

  /**
   * @param volume null if nothing was moved
   */
  void add(LoggedUse use, @Nullable Volume volume) {
    Volume own = volume == null || use.takesFigures() ? volume : Volume.UNMEASURED;
    for (Dataset dataset : use.datasets()) {
      datasets.merge(dataset.name(), dataset.withVolume(own), Dataset::mergedWith);
    }
    String gap = use.gap();
    if (gap != null) {
      Volume before = gaps.get(gap);
      Volume more = use.takesFigures() ? null : volume;
      gaps.put(gap, before == null ? more : more == null ? before : before.plus(more));
    }
  }

  List<Dataset> datasets() {
    return List.copyOf(datasets.values());
  }

  /**
   * Names the gaps, and starts the summary. What is nameless still makes a run.
   *
   * @param withFigures false where they would be untrue, or make a new message for each batch
   */
  static Footprint.Builder summary(
      String command, UseTally reads, UseTally writes, Problems problems, boolean withFigures) {
    for (UseTally side : List.of(reads, writes)) {
      side.gaps.forEach(
          (gap, volume) ->
              problems.add(
                  Loss.NO_LOGGED_DATASET.of(gap + LoggedUse.inWords(withFigures ? volume : null))));
    }
    Effect effect =
        !writes.isEmpty() ? Effect.WRITES : reads.isEmpty() ? Effect.NONE : Effect.READS;
    return Footprint.of(effect, command).inputs(reads.datasets()).outputs(writes.datasets());
  }

  boolean isEmpty() {
    return datasets.isEmpty() && gaps.isEmpty();
  }
}
