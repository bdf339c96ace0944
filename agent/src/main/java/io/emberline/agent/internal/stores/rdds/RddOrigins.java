package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.Statement;
import io.emberline.agent.spi.StatementWatcher;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.facets.Dataset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what checkpointed data was made from, since a checkpoint cuts its plan. It holds names
 * and lineage only, for as long as the user holds the RDD.
 */
public final class RddOrigins implements Connector, StatementWatcher<Integer> {
  private static final int MAX_UNCLAIMED = 128;
  private static final Accessor NEXT_RDD_ID = Accessor.field("SparkContext.nextRddId");

  final FrameFeeds feeds = new FrameFeeds();

  private final Map<RDD<?>, ReadSource> byRdd = new WeakHashMap<>();
  private final Deque<Unclaimed> unclaimed = new ArrayDeque<>();

  /** A lazy checkpoint, whose RDD no job has shown yet. */
  private static final class Unclaimed {
    final ReadSource source;
    final String[] columns;
    final int horizon;

    Unclaimed(ReadSource source, String[] columns, int horizon) {
      this.source = source;
      this.columns = columns;
      this.horizon = horizon;
    }
  }

  @Override
  public StatementWatcher<?> watcher() {
    return this;
  }

  /** Notes the id that the next RDD was to get when a query ended, which may be a checkpoint. */
  @Override
  public @Nullable Supplier<Integer> begin(Statement statement) {
    return statement.commands().get(0) instanceof Command
        ? null
        : () -> NEXT_RDD_ID.get(statement.session().sparkContext(), AtomicInteger.class).get();
  }

  public void frameCheckpointed(
      ReadSource source, StructType schema, @Nullable Integer horizon, List<RDD<?>> jobs) {
    for (RDD<?> rdd : jobs) {
      if (isCheckpoint(rdd)) {
        byRdd.put(rdd, source);
        return;
      }
    }
    unclaimed.addLast(
        new Unclaimed(source, schema.fieldNames(), horizon == null ? Integer.MAX_VALUE : horizon));
    if (unclaimed.size() > MAX_UNCLAIMED) {
      unclaimed.removeFirst();
    }
  }

  /** Notes the inputs of a frame's RDD, where Spark has shown its plan. */
  public void frameConverted(RDD<?> rdd, List<Dataset> inputs) {
    feeds.planSeen(rdd, inputs);
  }

  /** Remembers the origin of an RDD whose parents Spark is about to drop. */
  void rddCheckpointed(RDD<?> rdd, List<Dataset> inputs) {
    byRdd.putIfAbsent(rdd, ReadSource.unread(inputs));
  }

  @Nullable ReadSource of(RDD<?> rdd) {
    return byRdd.isEmpty() ? null : byRdd.get(rdd);
  }

  /** Also finds a lazy checkpoint: the first to end after the RDD was made. */
  public @Nullable ReadSource ofFrame(RDD<?> rdd, StructType schema) {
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

  static boolean isCheckpoint(RDD<?> rdd) {
    return rdd.checkpointData().isDefined();
  }
}
