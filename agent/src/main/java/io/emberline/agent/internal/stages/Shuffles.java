package io.emberline.agent.internal.stages;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.facets.internal.stages.Boundary;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is known of a run's shuffles: why each was made, and for how many partitions. */
final class Shuffles {
  private static final int MIN_REMEMBERED = 4_096;

  private final Map<Integer, Boundary> boundaries = new HashMap<>();
  private final Map<Integer, Integer> destinations = new HashMap<>();

  void sized(int shuffleId, int destinationPartitions) {
    destinations.put(shuffleId, destinationPartitions);
  }

  void explained(int shuffleId, Boundary boundary) {
    boundaries.put(shuffleId, boundary);
  }

  Boundary boundary(int shuffleId) {
    return boundaries.getOrDefault(shuffleId, Boundary.UNKNOWN);
  }

  /** Returns the number of destination partitions, or {@link StageInfos#NONE}. */
  int destinations(int shuffleId) {
    return destinations.getOrDefault(shuffleId, StageInfos.NONE);
  }

  /** Once many are held, forgets the older shuffles that none of these stages writes. */
  void trim(Collection<Stage> stages) {
    if (destinations.size() <= 2 * MIN_REMEMBERED) {
      return;
    }
    List<Integer> ids = new ArrayList<>(destinations.keySet());
    Collections.sort(ids);
    Set<Integer> old = new HashSet<>(ids.subList(0, ids.size() - MIN_REMEMBERED));
    for (Stage stage : stages) {
      old.remove(stage.shuffleId());
    }
    destinations.keySet().removeAll(old);
    boundaries.keySet().removeAll(old);
  }
}
