package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.internal.spark.CapturedValues;
import io.emberline.agent.internal.stages.tasks.TaskTotals;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Rdds;
import io.emberline.agent.spi.spark.Scala;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.rdd.MapPartitionsRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Counts the rows of an RDD without parents, whose plan was never announced. */
final class LeafRows {
  private static final int MAX_STEPS = 8;
  private static final Accessor FUNCTION = Accessor.field("MapPartitionsRDD.f");

  /** Any other RDD leaves a task's count of records at 0, whatever it reads. */
  private static final Set<String> COUNT_THEIR_RECORDS =
      Set.of("HadoopRDD", "NewHadoopRDD", "FileScanRDD", "JDBCRDD", "DataSourceRDD");

  private LeafRows() {}

  /**
   * @param readerOf an RDD that reads each RDD, by id
   * @param scanAbove the row metric of the scan that reads the last of these RDDs, if one does
   */
  static OptionalLong of(
      RDD<?> leaf,
      Map<Integer, RDD<?>> readerOf,
      @Nullable SQLMetric scanAbove,
      TaskTotals totals) {
    SQLMetric metric = scanMetric(leaf, readerOf, scanAbove);
    if (metric != null) {
      return totals.rows(metric.id(), leaf.id()).total();
    }
    for (Class<?> type = leaf.getClass(); type != null; type = type.getSuperclass()) {
      if (COUNT_THEIR_RECORDS.contains(type.getSimpleName())) {
        return totals.records(leaf.id());
      }
    }
    return OptionalLong.empty();
  }

  /**
   * The first row metric that Spark SQL's own closures hold is the scan's: in generated code too,
   * which asks for a scan's metric before those of the operators above it.
   */
  private static @Nullable SQLMetric scanMetric(
      RDD<?> leaf, Map<Integer, RDD<?>> readerOf, @Nullable SQLMetric scanAbove) {
    if (!isMadeBySql(leaf)) {
      return null;
    }
    RDD<?> rdd = readerOf.get(leaf.id());
    for (int steps = 0;
        rdd instanceof MapPartitionsRDD && isMadeBySql(rdd) && steps < MAX_STEPS;
        steps++) {
      SQLMetric metric =
          CapturedValues.first(
              FUNCTION.get(rdd),
              part ->
                  part.getClass().isSynthetic()
                      || Scala.className(part).endsWith("EvaluatorFactory"),
              (field, value) -> countsRows(value) ? (SQLMetric) value : null);
      if (metric != null) {
        return metric;
      }
      rdd = readerOf.get(rdd.id());
    }
    return rdd == null ? scanAbove : null;
  }

  private static boolean countsRows(Object value) {
    return value instanceof SQLMetric
        && TaskTotals.countsRows(Scala.orNull(((SQLMetric) value).name()));
  }

  private static boolean isMadeBySql(RDD<?> rdd) {
    return Rdds.callSite(rdd).startsWith("org.apache.spark.sql.");
  }
}
