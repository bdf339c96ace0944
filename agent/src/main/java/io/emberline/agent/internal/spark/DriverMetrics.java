package io.emberline.agent.internal.spark;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Volume;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.util.AccumulatorContext;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The values that the driver has posted for some metrics of a plan, or of Spark's file writer. */
public final class DriverMetrics {
  private static final Accessor UPDATES =
      Accessor.method(SparkListenerDriverAccumUpdates.class, "accumUpdates");

  /**
   * Spark's file writer makes its metrics in this order: files, bytes, rows, partitions and, since
   * Spark 3.3, two times, of which the driver posts the second.
   */
  private static final Set<List<Long>> WRITERS_OFFSETS =
      Set.of(List.of(0L, 1L, 2L, 3L), List.of(0L, 1L, 2L, 3L, 5L));

  public final SortedMap<Long, Long> byId = new TreeMap<>();

  public DriverMetrics(SparkListenerDriverAccumUpdates event) {
    for (Object update : UPDATES.list(event, Object.class)) {
      Tuple2<?, ?> pair = (Tuple2<?, ?>) update;
      byId.put(((Number) pair._1()).longValue(), ((Number) pair._2()).longValue());
    }
  }

  /**
   * Returns the file writer's totals, if these are its metrics by their names. Spark holds those
   * weakly, so once the event has been posted, what may be its totals can be unmeasured.
   */
  public @Nullable Volume filesWritten() {
    Map<String, Long> byName = new HashMap<>();
    for (Map.Entry<Long, Long> value : byId.entrySet()) {
      AccumulatorV2<?, ?> metric = Scala.orNull(AccumulatorContext.get(value.getKey()));
      if (metric == null) {
        return likelyFilesWritten() == null ? null : Volume.UNMEASURED;
      }
      byName.put(Scala.orNull(metric.name()), value.getValue());
    }
    Long rows = byName.get("number of output rows");
    Long bytes = byName.get("written output");
    Long files = byName.get("number of written files");
    return rows == null || bytes == null || files == null
        ? null
        : Volume.of(rows, Math.max(0, bytes), files);
  }

  /** Returns the same by the spacing of the ids alone, which other metrics can have too. */
  public @Nullable Volume likelyFilesWritten() {
    List<Long> offsets = new ArrayList<>(byId.keySet());
    offsets.replaceAll(id -> id - byId.firstKey());
    List<Long> values = List.copyOf(byId.values());
    return WRITERS_OFFSETS.contains(offsets)
        ? Volume.of(values.get(2), values.get(1), values.get(0))
        : null;
  }
}
