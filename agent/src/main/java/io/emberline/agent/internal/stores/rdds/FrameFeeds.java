package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.spark.Rdds;
import io.emberline.facets.Dataset;
import io.emberline.facets.internal.Loss;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.rdd.RDD;

/**
 * Finds the jobs that fed a frame while it became an RDD: its broadcasts, its subqueries and, under
 * adaptive execution, its shuffles. They run outside any execution, and nothing links them to it.
 *
 * <p>Spark numbers RDDs in order, and the frame's own comes last. So its feeds are the jobs whose
 * RDDs, with the frame's, fill the numbers below that one without a gap.
 */
final class FrameFeeds {
  private static final int MAX_UNCLAIMED = 256;

  /** How far below a gap a job may lie, and still be taken for one that the frame has lost. */
  private static final int DOUBTFUL_IDS = 8;

  private final Deque<Feed> unclaimed = new ArrayDeque<>();
  private final Map<RDD<?>, List<Feed>> byFrame = new WeakHashMap<>();

  /** One job. It holds no RDD, which would keep Spark from cleaning up. */
  static final class Feed {
    final Set<Integer> rddIds;
    List<Dataset> inputs;

    /** What the job read, by leaf RDD, until some run has reported it. */
    final Map<Integer, List<Dataset>> unreported = new HashMap<>(0);

    Feed(Set<Integer> rddIds, List<Dataset> inputs) {
      this.rddIds = rddIds;
      this.inputs = inputs;
    }
  }

  void add(Feed feed) {
    unclaimed.addLast(feed);
    if (unclaimed.size() > MAX_UNCLAIMED) {
      unclaimed.removeFirst();
    }
  }

  void planSeen(RDD<?> frame, List<Dataset> inputs) {
    byFrame.put(frame, List.of(new Feed(Set.of(), inputs)));
  }

  List<Feed> of(RDD<?> frame, ConnectorContext context) {
    List<Feed> known = byFrame.get(frame);
    if (known != null || unclaimed.isEmpty()) {
      return known != null ? known : List.of();
    }
    Set<Integer> own = new HashSet<>();
    Rdds.leaves(List.of(frame), rdd -> !own.add(rdd.id()));
    List<Feed> claimed = new ArrayList<>();
    int id = frame.id();
    for (; id >= 0; id--) {
      for (Iterator<Feed> each = unclaimed.iterator(); each.hasNext(); ) {
        Feed feed = each.next();
        if (feed.rddIds.contains(id) && Collections.max(feed.rddIds) == id) {
          each.remove();
          claimed.add(feed);
          own.addAll(feed.rddIds);
        }
      }
      if (!own.contains(id)) {
        break;
      }
    }
    int gap = id;
    boolean isSplit = own.stream().anyMatch(other -> other < gap);
    for (Feed feed : unclaimed) {
      int last = Collections.max(feed.rddIds);
      if (!feed.inputs.isEmpty()
          && last < gap
          && isSplit
          && last > Collections.min(own) - DOUBTFUL_IDS) {
        context.problem(Loss.MIXED_BROADCASTS.of());
      }
    }
    byFrame.put(frame, claimed);
    return claimed;
  }
}
