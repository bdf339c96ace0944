package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.spark.DriverMetrics;
import io.emberline.agent.internal.stages.tasks.RowCount;
import io.emberline.agent.internal.stages.tasks.TaskTotals;
import io.emberline.facets.Volume;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.jspecify.annotations.Nullable;

/** The figures of one action: what its tasks counted, and what its driver posted. */
final class LoggedFigures {
  private final TaskTotals tasks;
  private final Map<Long, Long> driver = new HashMap<>();
  private final Map<Long, Volume> unnamedWrites = new HashMap<>();

  LoggedFigures(TaskTotals tasks) {
    this.tasks = tasks;
  }

  void posted(SparkListenerDriverAccumUpdates event, Set<Long> metricsOfPlan) {
    DriverMetrics values = new DriverMetrics(event);
    driver.putAll(values.byId);
    Volume written = values.likelyFilesWritten();
    // Other metrics of this shape will not have the tasks' own count in its place.
    if (written != null
        && !metricsOfPlan.contains(values.byId.firstKey())
        && written.rows().orElse(-1) == tasks.rowsWritten(id -> id == event.executionId())) {
      unnamedWrites.put(event.executionId(), written);
    }
  }

  OptionalLong ofDriver(@Nullable Long metricId) {
    Long value = driver.get(metricId);
    return value == null || value < 0 ? OptionalLong.empty() : OptionalLong.of(value);
  }

  boolean wasReported(@Nullable Long metricId) {
    return metricId != null && tasks.rows(metricId, RowCount.NO_RDD).isReported();
  }

  OptionalLong rowsOf(@Nullable Long metricId) {
    return metricId == null ? OptionalLong.empty() : tasks.rows(metricId, RowCount.NO_RDD).total();
  }

  /** Returns what Spark's file writer wrote for Delta or a stream, under metrics in no plan. */
  Volume ofFileWriter(Set<Long> executionIds) {
    Volume sum = Volume.of(0, 0, 0);
    boolean isPosted = false;
    for (long executionId : executionIds) {
      Volume posted = unnamedWrites.get(executionId);
      long rows = tasks.rowsWritten(id -> id == executionId);
      if (posted != null || rows > 0) {
        isPosted = true;
        sum = sum.plus(posted != null ? posted : Volume.ofRows(OptionalLong.of(rows)));
      }
    }
    return isPosted ? sum : Volume.UNMEASURED;
  }

  boolean wroteEmptyFile(Set<Long> executionIds) {
    return tasks.wroteEmptyFile(executionIds::contains);
  }

  /** Returns what tasks say they wrote. A writer that says nothing looks like one without rows. */
  Volume ofTasks(Set<Long> executionIds, boolean withBytes) {
    long rows = tasks.rowsWritten(executionIds::contains);
    OptionalLong bytes =
        withBytes
            ? OptionalLong.of(tasks.bytesWritten(executionIds::contains))
            : OptionalLong.empty();
    return rows == 0
        ? Volume.UNMEASURED
        : Volume.of(OptionalLong.of(rows), bytes, OptionalLong.empty());
  }
}
