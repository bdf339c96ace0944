package io.emberline.cli.internal.compare;

import io.emberline.facets.Volume;
import io.emberline.runs.internal.model.Column;
import io.emberline.runs.internal.model.DatasetUse;
import io.emberline.runs.internal.model.RunRecord;
import io.emberline.runs.internal.model.Status;
import io.emberline.runs.internal.model.Total;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** What one log left in one dataset: appends add up, and an overwrite starts the count anew. */
final class Output {
  private static final Set<String> REPLACING = Set.of("OVERWRITE", "CREATE", "TRUNCATE", "DROP");
  private static final Set<String> DEFINING = Set.of("CREATE", "ALTER", "RENAME", "TRUNCATE");

  private Total rows = new Total();
  private Total bytes = new Total();
  private Total millis = new Total();
  private List<Column> columns = List.of();
  private Instant lastCommit = Instant.MIN;
  private Status lastStatus = Status.COMPLETE;
  private boolean exists;
  private boolean dropped;
  private long writes;

  /** The outputs of runs that are in order of ending, by location after {@code rename}. */
  static Map<String, Output> of(List<RunRecord> runs, UnaryOperator<String> rename) {
    Map<String, Output> outputs = new TreeMap<>();
    for (RunRecord run : runs) {
      for (DatasetUse use : run.outputs()) {
        outputs
            .computeIfAbsent(rename.apply(use.name().location()), location -> new Output())
            .add(run, use);
      }
    }
    return outputs;
  }

  private void add(RunRecord run, DatasetUse use) {
    boolean measured = !use.volume().equals(Volume.UNMEASURED);
    if (!run.hasCommitted() || (run.status().isBad() && !measured)) {
      lastStatus = run.status();
      return;
    }
    lastStatus = Status.COMPLETE;
    String lifecycle = use.lifecycle().orElse("");
    // openlineage-spark wraps a table's write in a second run, which may repeat no figures.
    boolean wrapsLastWrite =
        !measured && !lifecycle.isEmpty() && run.start().filter(lastCommit::isAfter).isPresent();
    if (REPLACING.contains(lifecycle) && !wrapsLastWrite) {
      rows = new Total();
      bytes = new Total();
      millis = new Total();
      writes = 0;
    }
    if (measured || !(wrapsLastWrite || DEFINING.contains(lifecycle))) {
      rows.add(use.volume().rows());
      bytes.add(use.volume().bytes());
      millis.add(run.millisSoFar());
      writes++;
    }
    dropped = lifecycle.equals("DROP");
    exists = !dropped;
    lastCommit = run.lastSeen();
    columns = use.columns().isEmpty() ? columns : use.columns();
  }

  /** Whether a run committed to it, and none dropped it afterwards. */
  boolean exists() {
    return exists;
  }

  /** What a reader of its figures should also know, or nothing. */
  String caveat() {
    if (lastStatus != Status.COMPLETE) {
      return "its last write "
          + (lastStatus == Status.UNFINISHED ? "has no ending" : "ended in " + lastStatus);
    }
    return dropped ? "it was dropped" : "";
  }

  long writes() {
    return writes;
  }

  Total rows() {
    return rows;
  }

  Total bytes() {
    return bytes;
  }

  Total millis() {
    return millis;
  }

  List<Column> columns() {
    return columns;
  }
}
