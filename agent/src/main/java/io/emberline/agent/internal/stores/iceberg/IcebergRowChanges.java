package io.emberline.agent.internal.stores.iceberg;

import io.emberline.agent.spi.WriteResult;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.RowChanges;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.jspecify.annotations.Nullable;

/** Counts what a row-level statement did, as far as Spark's metrics or the snapshot tell it. */
final class IcebergRowChanges {
  private static final Accessor OPERATION = Accessor.method("RowLevelOperationTable.operation");
  private static final Accessor COMMAND = Accessor.method("RowLevelOperation.command");
  private static final Accessor TABLE =
      Accessor.method("ReplaceData|WriteDelta|DataSourceV2Relation.table");

  private IcebergRowChanges() {}

  static @Nullable RowChanges of(WriteResult result, Commit commit) {
    LogicalPlan command = result.command();
    if (command == null) {
      return null;
    }
    Object operation =
        command instanceof RowLevelWrite ? OPERATION.get(TABLE.get(TABLE.get(command))) : null;
    String statement = operation == null ? "" : COMMAND.get(operation).toString();
    boolean isMergeOnRead = Scala.className(command).equals("WriteDelta");
    if (statement.equals("MERGE")) {
      RowChanges counted = ofMerge(result.node());
      return counted != null && addsUp(counted, commit) ? counted : null;
    }
    if (statement.equals("UPDATE")) {
      return isMergeOnRead ? RowChanges.of(0L, commit.count("added-records"), 0L, 0L) : null;
    }
    if (!statement.equals("DELETE") && !Scala.className(command).startsWith("DeleteFromTable")) {
      return null;
    }
    long copied = commit.count("added-records");
    long dropped = commit.count("deleted-records");
    // A file that is dropped counts with the rows that earlier delete files had taken from it.
    boolean hadDeletes =
        commit.count("total-delete-files") + commit.count("removed-delete-files") > 0;
    Long deleted = null;
    if (dropped == 0) {
      deleted = commit.count("added-position-deletes") - commit.count("removed-position-deletes");
    } else if (!hadDeletes) {
      deleted = dropped - copied;
    }
    return RowChanges.of(0L, 0L, deleted, copied);
  }

  /** Spark adds the counts of a task that ran twice. */
  private static boolean addsUp(RowChanges counted, Commit commit) {
    return Stream.of(counted.inserted(), counted.updated(), counted.copied())
            .mapToLong(count -> count == null ? 0 : count)
            .sum()
        == commit.count("added-records");
  }

  /** Spark counts them from 4.1 on, in the node that decides each row's fate. */
  private static @Nullable RowChanges ofMerge(@Nullable SparkPlan write) {
    SparkPlan node = write;
    while (node != null && !Scala.className(node).equals("MergeRowsExec")) {
      if (node instanceof ShuffleExchangeExec
          && node.outputPartitioning() instanceof RangePartitioning) {
        return null; // the sample for its ranges has counted every row once more
      }
      List<SparkPlan> children = Plans.children(node);
      node = children.size() == 1 ? Plans.unwrap(children.get(0)) : null;
    }
    return node == null
        ? null
        : RowChanges.of(
            metric(node, "Inserted"),
            metric(node, "Updated"),
            metric(node, "Deleted"),
            metric(node, "Copied"));
  }

  private static @Nullable Long metric(SparkPlan node, String fate) {
    OptionalLong count = Plans.metric(node, "numTargetRows" + fate);
    return count.isPresent() ? count.getAsLong() : null;
  }
}
