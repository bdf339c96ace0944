package io.emberline.agent.internal.connectors;

import io.emberline.agent.internal.spark.Member;
import io.emberline.facets.Dataset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what checkpointed data was made from, since a checkpoint cuts its plan. It holds names
 * and lineage only, for as long as the user holds the RDD.
 */
public final class RddOrigins {
  private static final int MAX_UNCLAIMED = 128;
  private static final Member NEXT_RDD_ID = Member.field("nextRddId");

  private final Map<RDD<?>, Source> byRdd = new WeakHashMap<>();
  private final Deque<Unclaimed> unclaimed = new ArrayDeque<>();

  /** The id that the next RDD was to get when a checkpoint's execution ended. */
  public static final class Horizon {
    private final int nextId;

    public Horizon(SparkContext spark) {
      nextId = NEXT_RDD_ID.get(spark, AtomicInteger.class).get();
    }
  }

  /** A lazy checkpoint, whose RDD no job has shown yet. */
  private static final class Unclaimed {
    final Source source;
    final String[] columns;
    final int horizon;

    Unclaimed(Source source, String[] columns, int horizon) {
      this.source = source;
      this.columns = columns;
      this.horizon = horizon;
    }
  }

  public void frameCheckpointed(
      Source source, StructType schema, @Nullable Horizon horizon, List<RDD<?>> jobs) {
    for (RDD<?> rdd : jobs) {
      if (isCheckpoint(rdd)) {
        byRdd.put(rdd, source);
        return;
      }
    }
    unclaimed.addLast(
        new Unclaimed(
            source, schema.fieldNames(), horizon == null ? Integer.MAX_VALUE : horizon.nextId));
    if (unclaimed.size() > MAX_UNCLAIMED) {
      unclaimed.removeFirst();
    }
  }

  /** Remembers the origin of an RDD whose parents Spark is about to drop. */
  public void rddCheckpointed(RDD<?> rdd, List<Dataset> inputs) {
    byRdd.putIfAbsent(rdd, Source.kept(inputs, null, new StructType()));
  }

  public @Nullable Source of(RDD<?> rdd) {
    return byRdd.isEmpty() ? null : byRdd.get(rdd);
  }

  /**
   * Like {@link #of}, and also finds a lazy checkpoint: the first to end after the RDD was made.
   */
  public @Nullable Source ofFrame(RDD<?> rdd, StructType schema) {
    if (of(rdd) == null && isCheckpoint(rdd)) {
      for (Iterator<Unclaimed> each = unclaimed.iterator(); each.hasNext(); ) {
        Unclaimed candidate = each.next();
        if (rdd.id() < candidate.horizon && Arrays.equals(candidate.columns, schema.fieldNames())) {
          each.remove();
          byRdd.put(rdd, candidate.source);
          break;
        }
      }
    }
    return of(rdd);
  }

  public static boolean isCheckpoint(RDD<?> rdd) {
    return rdd.checkpointData().isDefined();
  }
}
