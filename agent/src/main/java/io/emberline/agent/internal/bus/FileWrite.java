package io.emberline.agent.internal.bus;

import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Volume;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.util.AccumulatorContext;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Recognises the totals that Spark's file writer posts, under ids that may be in no plan. */
final class FileWrite {
  private static final Member UPDATES =
      Member.method(SparkListenerDriverAccumUpdates.class, "accumUpdates");

  private FileWrite() {}

  /** Spark holds the metrics weakly, so their names are certain only while the event is posted. */
  static @Nullable Volume in(SparkListenerDriverAccumUpdates event) {
    Long rows = null;
    Long bytes = null;
    Long files = null;
    for (Object update : UPDATES.list(event, Object.class)) {
      Tuple2<?, ?> idAndValue = (Tuple2<?, ?>) update;
      AccumulatorV2<?, ?> metric = Scala.orNull(AccumulatorContext.get((Long) idAndValue._1()));
      String name = metric == null ? null : Scala.orNull(metric.name());
      if ("number of output rows".equals(name)) {
        rows = (Long) idAndValue._2();
      } else if ("written output".equals(name)) {
        bytes = (Long) idAndValue._2();
      } else if ("number of written files".equals(name)) {
        files = (Long) idAndValue._2();
      }
    }
    return rows == null || bytes == null || files == null
        ? null
        : Volume.of(rows, Math.max(0, bytes), files);
  }
}
