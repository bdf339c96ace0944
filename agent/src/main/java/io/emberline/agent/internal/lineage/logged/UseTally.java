package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.Footprint.Effect;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Problem;
import io.emberline.facets.Volume;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Adds up the reads or the writes of a run, and those that the log leaves nameless. */
public final class UseTally {
  private final Map<DatasetName, Dataset> datasets = new LinkedHashMap<>();
  private final Map<Problem, @Nullable Volume> gaps = new LinkedHashMap<>();

  /** Takes a null volume if nothing was moved. */
  public void add(LoggedUse use, @Nullable Volume volume) {
    Volume own = volume == null || use.takesFigures() ? volume : Volume.UNMEASURED;
    for (Dataset dataset : use.datasets()) {
      datasets.merge(
          dataset.name(), use.completion().apply(dataset).withVolume(own), Dataset::mergedWith);
    }
    Problem gap = use.gap();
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
  public static Footprint.Builder summary(
      String command, UseTally reads, UseTally writes, Problems problems, boolean withFigures) {
    for (UseTally side : List.of(reads, writes)) {
      side.gaps.forEach((gap, volume) -> problems.add(quoting(gap, withFigures ? volume : null)));
    }
    Effect effect =
        !writes.isEmpty() ? Effect.WRITES : reads.isEmpty() ? Effect.NONE : Effect.READS;
    return Footprint.of(effect, command).inputs(reads.datasets()).outputs(writes.datasets());
  }

  boolean isEmpty() {
    return datasets.isEmpty() && gaps.isEmpty();
  }

  /** Adds the figures that no dataset can carry, as in {@code " (1,000 rows, 8 files)"}. */
  private static Problem quoting(Problem gap, @Nullable Volume volume) {
    StringJoiner figures = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (volume != null) {
      volume.rows().ifPresent(count -> figures.add(counted(count, "row")));
      volume.bytes().ifPresent(count -> figures.add(counted(count, "byte")));
      volume.files().ifPresent(count -> figures.add(counted(count, "file")));
    }
    return Problem.of(gap.code(), gap.message() + figures);
  }

  private static String counted(long count, String unit) {
    return String.format(Locale.ROOT, "%,d %s%s", count, unit, count == 1 ? "" : "s");
  }
}
