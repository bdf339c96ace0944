package io.emberline.agent.internal.connectors;

import io.emberline.agent.internal.statistics.TaskTotals;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** A physical scan that has run. */
public interface Scan {
  SparkPlan node();

  /** The rows that it handed to Spark. */
  OptionalLong rows();

  /** The rows of each of the scan's own partitions that had any, or null if that is not known. */
  @Nullable Map<Integer, Long> rowsByPartition();

  /** The RDD that the node reads, if it was made. It is never computed here. */
  @Nullable RDD<?> inputRdd();

  TaskTotals totals();

  /** The parentless RDDs that this node made while it ran. Empty if they were not seen. */
  List<RDD<?>> claimRdds();
}
