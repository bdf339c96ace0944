package io.emberline.agent.internal.stages.tasks;

import io.emberline.agent.internal.spark.StageInfos;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one scan, if they can be proved to cover each of its partitions once.
 *
 * <p>Several stages may run a scan: a sort samples it first, {@code take} reads ever more of it,
 * and {@code zipWithIndex} reads most of it and leaves that in a cache. One stage may run it many
 * times, as a cartesian product does.
 */
public final class RowCount {
  /** For a scan whose RDD was not seen. */
  public static final int NO_RDD = -1;

  private final boolean isReported;
  private final int rddId;
  private final List<RowCounter> parts = new ArrayList<>(1);
  private final OptionalLong total;

  RowCount(List<RowCounter> counters, int rddId) {
    this.rddId = rddId;
    isReported = !counters.isEmpty();
    total = isReported ? prove(new ArrayList<>(counters)) : OptionalLong.of(0);
  }

  /** Whether any task reported a row. A scan that found none looks like one that did not run. */
  public boolean isReported() {
    return isReported;
  }

  public OptionalLong total() {
    return total;
  }

  /** Gives the rows of each partition, or null unless they were kept under the scan's numbers. */
  public @Nullable IntToLongFunction byPartition() {
    for (RowCounter part : parts) {
      if (!part.keepsPartitions() || !numbersLikeScan(part)) {
        return null;
      }
    }
    return total.isEmpty()
        ? null
        : partition -> parts.stream().mapToLong(part -> part.rowsOf(partition)).sum();
  }

  private OptionalLong prove(List<RowCounter> counters) {
    for (RowCounter counter : counters) {
      if (times(counter) == StageRdds.UNKNOWN) {
        return OptionalLong.empty();
      }
    }
    if (counters.size() > 1) {
      counters.sort(Comparator.comparingLong(counter -> -counter.rows / times(counter)));
    }
    RowCounter best = counters.get(0);
    long times = times(best);
    // Whatever another stage read, one that ran whole and had no cache to ask has read it too.
    if (counters.size() == 1 || (best.stage.ranWhole() && best.stage.rdds.persisted().isEmpty())) {
      parts.add(best);
      return times == 1 || (best.stage.ranWhole() && best.rows % times == 0)
          ? OptionalLong.of(best.rows / times)
          : OptionalLong.empty();
    }
    return sumOfDisjoint(counters);
  }

  private OptionalLong sumOfDisjoint(List<RowCounter> largestFirst) {
    BitSet counted = new BitSet();
    long rows = 0;
    for (RowCounter counter : largestFirst) {
      if (times(counter) != 1 || !numberAlike(largestFirst.get(0), counter)) {
        return OptionalLong.empty();
      }
      BitSet reported = counter.reported();
      if (!reported.intersects(counted)) {
        counted.or(reported);
        parts.add(counter);
        rows += counter.rows;
      } else if (reported.stream().anyMatch(partition -> !counted.get(partition))) {
        return OptionalLong.empty();
      }
    }
    return OptionalLong.of(rows);
  }

  private long times(RowCounter counter) {
    long times = counter.stage.rdds.timesRead(rddId);
    return times == 0 ? 1 : times;
  }

  private boolean numbersLikeScan(RowCounter counter) {
    RDDInfo scan = counter.stage.rdds.find(rddId);
    return scan != null && scan.numPartitions() == counter.stage.rdds.partitionCount();
  }

  /** Whether the two stages mean the same rows by the same partition number. */
  private boolean numberAlike(RowCounter one, RowCounter other) {
    if (numbersLikeScan(one) && numbersLikeScan(other)) {
      return true;
    }
    return regrouping(one).equals(regrouping(other));
  }

  /** Returns the RDDs of a stage that merge or renumber partitions. */
  private static Set<Integer> regrouping(RowCounter counter) {
    Set<Integer> ids = new HashSet<>();
    for (RDDInfo rdd : counter.stage.rdds.all()) {
      for (int parentId : StageInfos.parentIds(rdd)) {
        RDDInfo parent = counter.stage.rdds.find(parentId);
        if (parent != null && parent.numPartitions() != rdd.numPartitions()) {
          ids.add(rdd.id());
        }
      }
    }
    return ids;
  }
}
