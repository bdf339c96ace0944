package io.emberline.agent.internal.statistics;

import io.emberline.agent.internal.spark.StageInfos;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The rows that one scan produced, with retries, speculation and sampling taken out. */
public final class RowCount {
  private final long metricId;
  private final List<StageTotals> stages = new ArrayList<>();

  /**
   * Stages that ran the scan on different partitions add up, as with the growing jobs of a {@code
   * take}. Where they overlap, a shuffle beats the sample that was drawn for it, and a whole read
   * beats a partial one.
   */
  RowCount(long metricId, List<StageTotals> reporters) {
    this.metricId = metricId;
    List<StageTotals> bestFirst = new ArrayList<>(reporters);
    if (bestFirst.size() > 1) {
      bestFirst.sort(
          Comparator.comparingLong(this::rowsOf)
              .thenComparing(StageTotals::writesShuffle)
              .reversed());
    }
    BitSet counted = new BitSet();
    for (StageTotals stage : bestFirst) {
      boolean isSample = bestFirst.get(0).writesShuffle() && !stage.writesShuffle();
      if (!isSample && !counted.intersects(stage.partitions)) {
        counted.or(stage.partitions);
        stages.add(stage);
      }
    }
  }

  /**
   * Whether any task reported a row. A scan that ran and found none looks like one that did not.
   */
  public boolean isReported() {
    return !stages.isEmpty();
  }

  public long total() {
    long rows = 0;
    for (StageTotals stage : stages) {
      rows += rowsOf(stage);
    }
    return rows;
  }

  /** Returns the total of a scan that a cartesian product reads once for each partner. */
  public OptionalLong withoutRepeats(int scanPartitions) {
    if (stages.size() != 1 || scanPartitions <= 0) {
      return OptionalLong.empty();
    }
    StageTotals stage = stages.get(0);
    int tasks = stage.partitions.cardinality();
    int repeats = tasks / scanPartitions;
    boolean ranWhole = tasks == StageInfos.rdds(stage.info).get(0).numPartitions();
    return ranWhole && tasks % scanPartitions == 0 && total() % repeats == 0
        ? OptionalLong.of(total() / repeats)
        : OptionalLong.empty();
  }

  /**
   * Returns the total of a scan whose RDD one stage may use several times, as in a union of a
   * micro-batch with itself.
   */
  public OptionalLong total(int scanPartitions) {
    long tasks = 0;
    for (StageTotals stage : stages) {
      tasks += totalOf(stage).tasks;
    }
    if (tasks <= scanPartitions || scanPartitions == 0) {
      return OptionalLong.of(total());
    }
    long repeats = tasks / scanPartitions;
    return tasks % scanPartitions == 0 && total() % repeats == 0
        ? OptionalLong.of(total() / repeats)
        : OptionalLong.empty();
  }

  /** Returns the rows of each partition that had any, or null if they were not kept. */
  public @Nullable Map<Integer, Long> byPartition() {
    Map<Integer, Long> all = new HashMap<>();
    for (StageTotals stage : stages) {
      Map<Integer, Long> part = totalOf(stage).byPartition;
      if (part == null) {
        return null;
      }
      all.putAll(part);
    }
    return all;
  }

  private long rowsOf(StageTotals stage) {
    return totalOf(stage).rows;
  }

  private StageTotals.MetricTotal totalOf(StageTotals stage) {
    return Objects.requireNonNull(stage.rowsByMetric.get(metricId));
  }
}
