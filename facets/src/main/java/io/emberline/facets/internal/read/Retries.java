package io.emberline.facets.internal.read;

import io.emberline.facets.DatasetName;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells whether a later run did the work that a failed or aborted one left undone. */
public final class Retries {
  /** Any of these can stand in for another. A DROP or a DELETE after a failure only tidies up. */
  private static final Set<String> LOADS =
      Set.of("write", "stream to", "INSERT", "MERGE", "CREATE", "REPLACE", "LOAD");

  private static final Set<String> WHOLE_WRITES = Set.of("OVERWRITE", "CREATE");

  private Retries() {}

  public static boolean madeUpFor(RunRecord undone, List<RunRecord> runs) {
    if (undone.outputs().isEmpty()) {
      return runs.stream()
          .anyMatch(
              run ->
                  follows(run, undone)
                      && run.title().equals(undone.title())
                      && readsAllOf(run, undone));
    }
    return undone.outputs().stream()
        .allMatch(
            output ->
                runs.stream()
                    .anyMatch(run -> follows(run, undone) && rewrites(run, undone, output)));
  }

  private static boolean follows(RunRecord run, RunRecord undone) {
    return !run.application()
        && run.hasCommitted()
        && run.status() != Status.FAIL
        && !run.id().equals(undone.id())
        && !run.start().orElse(run.lastSeen()).isBefore(undone.lastSeen())
        && !readsOtherParts(run, undone);
  }

  /** An append from another source is another load, but an overwrite settles the output. */
  private static boolean rewrites(RunRecord run, RunRecord undone, DatasetUse output) {
    return run.outputs().stream()
            .filter(use -> use.name().equals(output.name()))
            .filter(
                use ->
                    use.partitions().isEmpty() || use.partitions().containsAll(output.partitions()))
            .anyMatch(
                use -> WHOLE_WRITES.contains(use.lifecycle().orElse("")) || readsAllOf(run, undone))
        && (RunTitles.verb(run).equals(RunTitles.verb(undone))
            || LOADS.containsAll(List.of(RunTitles.verb(run), RunTitles.verb(undone))));
  }

  private static boolean readsAllOf(RunRecord run, RunRecord undone) {
    return undone.inputs().stream()
        .allMatch(
            input ->
                run.inputs().stream().anyMatch(use -> use.stableName().equals(input.stableName())));
  }

  /** As the next turn of a loop over days does. */
  private static boolean readsOtherParts(RunRecord run, RunRecord undone) {
    return undone.inputs().stream()
        .anyMatch(
            input -> {
              List<String> parts = partsRead(run, input.stableName());
              return !parts.isEmpty()
                  && !input.partitions().isEmpty()
                  && Collections.disjoint(parts, input.partitions());
            });
  }

  private static List<String> partsRead(RunRecord run, DatasetName dataset) {
    return run.inputs().stream()
        .filter(use -> use.stableName().equals(dataset))
        .flatMap(use -> use.partitions().stream())
        .collect(Collectors.toList());
  }
}
