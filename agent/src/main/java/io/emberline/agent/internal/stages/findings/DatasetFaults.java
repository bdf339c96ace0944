package io.emberline.agent.internal.stages.findings;

import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.Operation;
import io.emberline.agent.internal.plantext.ScanNames;
import io.emberline.facets.Dataset;
import io.emberline.facets.RowChanges;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.stages.Finding.Kind;
import io.emberline.facets.internal.text.Units;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** SMALL_FILES and REWRITE, which show in what a run read and wrote. */
final class DatasetFaults {
  private static final long MIN_FILES = 200;
  private static final long MAX_MEAN_BYTES = 1 << 20;
  private static final long MIN_COPIED_ROWS = 10_000;
  private static final int COPY_FACTOR = 50;

  private DatasetFaults() {}

  static List<Fault> of(RunEvidence run, List<Dataset> inputs, List<Dataset> outputs) {
    List<Fault> faults = new ArrayList<>(0);
    for (Dataset output : outputs) {
      if (hasSmallFiles(output.volume(), 1)) {
        faults.add(smallFilesWritten(output, writer(run)));
      }
      RowChanges changes = output.rowChanges();
      if (changes != null) {
        addRewrite(faults, output, changes, run);
      }
    }
    for (Dataset input : inputs) {
      // A statement that rewrites a table's small files is their cure, or has its finding above.
      if (hasSmallFiles(input.volume(), 1)
          && outputs.stream().noneMatch(output -> output.name().equals(input.name()))) {
        addSmallFilesRead(faults, input, run);
      }
    }
    return faults;
  }

  private static boolean hasSmallFiles(@Nullable Volume volume, int scans) {
    long files = volume == null ? 0 : volume.files().orElse(0);
    return volume != null
        && files >= MIN_FILES * scans
        && volume.bytes().orElse(Long.MAX_VALUE) / files < MAX_MEAN_BYTES;
  }

  private static Fault smallFilesWritten(Dataset output, StageEvidence writer) {
    Volume volume = Objects.requireNonNull(output.volume());
    long files = volume.files().orElse(0);
    String facts =
        "Stage "
            + writer.id()
            + " wrote "
            + describe(volume, 1)
            + " to "
            + output.name().name()
            + ".";
    String remedy =
        files > 2 * writer.tasks.succeeded()
            ? "Each task writes a file into each partition, so partition by a column with fewer values, or repartition by it before the write."
            : "Each task writes a file, so repartition to fewer before the write, or hint /*+ REBALANCE */.";
    return new Fault(Kind.SMALL_FILES, writer.id(), facts, remedy).weighing(files);
  }

  private static void addSmallFilesRead(List<Fault> faults, Dataset input, RunEvidence run) {
    String shortName = ScanNames.ofPath(input.name().name());
    Set<Long> scanIds = new HashSet<>();
    List<StageEvidence> readers = new ArrayList<>();
    for (StageEvidence stage : run.stages()) {
      for (LoggedNode scan : stage.plan.steps(Operation.SCAN)) {
        String name = ScanNames.of(scan);
        if (name.equals(shortName) || name.endsWith("." + shortName)) {
          scanIds.add(scan.metric(LoggedNode.ROWS));
          readers.add(stage);
        }
      }
    }
    // The scans of one dataset add up, and each may have read the same files.
    int scans = Math.max(1, scanIds.size());
    Volume volume = Objects.requireNonNull(input.volume());
    if (hasSmallFiles(volume, scans)) {
      StageEvidence reader =
          readers.isEmpty()
              ? most(
                  run,
                  stage -> stage.tasks.input().rows().isPresent() ? stage.tasks.succeeded() : 0)
              : readers.get(0);
      String facts =
          "Stage "
              + reader.id()
              + " read "
              + describe(volume, scans)
              + " from "
              + input.name().name()
              + ".";
      faults.add(
          new Fault(
                  Kind.SMALL_FILES,
                  reader.id(),
                  facts,
                  "Compact them, or have their writer make fewer and larger files.")
              .weighing(volume.files().orElse(0)));
    }
  }

  private static String describe(Volume volume, int scans) {
    long files = volume.files().orElse(1);
    return Units.count(files, "file")
        + " of "
        + Units.bytes(volume.bytes().orElse(0) / files)
        + " on average"
        + (scans > 1 ? ", in " + scans + " scans," : "");
  }

  private static void addRewrite(
      List<Fault> faults, Dataset output, RowChanges changes, RunEvidence run) {
    long copied = orZero(changes.copied());
    long changed =
        orZero(changes.inserted()) + orZero(changes.updated()) + orZero(changes.deleted());
    if (copied >= MIN_COPIED_ROWS && changed > 0 && copied / COPY_FACTOR >= changed) {
      StageEvidence writer = writer(run);
      String facts =
          "To change "
              + Units.count(changed, "row")
              + " of "
              + output.name().name()
              + ", stage "
              + writer.id()
              + " copied "
              + Units.count(copied, "unchanged row")
              + " that share their files.";
      String remedy =
          "Turn on deletion vectors (Delta) or merge-on-read (Iceberg), or cluster the table by the columns of the condition.";
      faults.add(
          new Fault(Kind.REWRITE, writer.id(), facts, remedy)
              .alsoCosting(
                  writer.stage.hasSucceeded()
                      ? (long) (writer.stage.millis() * ((double) copied / (copied + changed)))
                      : 0));
    }
  }

  private static StageEvidence writer(RunEvidence run) {
    return most(run, stage -> stage.tasks.output().rows().orElse(0));
  }

  /** Of equal stages, returns the last. */
  private static StageEvidence most(RunEvidence run, ToLongFunction<StageEvidence> measure) {
    return run.stages().stream()
        .reduce((a, b) -> measure.applyAsLong(b) >= measure.applyAsLong(a) ? b : a)
        .orElseThrow();
  }

  private static long orZero(@Nullable Long count) {
    return count == null ? 0 : count;
  }
}
