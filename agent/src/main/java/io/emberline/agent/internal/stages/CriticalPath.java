package io.emberline.agent.internal.stages;

import io.emberline.facets.internal.stages.StageRole;
import io.emberline.facets.internal.stages.StageSummary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the chain of stages that set a run's length. */
final class CriticalPath {
  private CriticalPath() {}

  /** Walks back from the stage that ended last, each time to the last thing that it waited for. */
  static List<Integer> of(List<StageSummary> stages) {
    List<StageSummary> candidates = new ArrayList<>(stages);
    List<Integer> path = new ArrayList<>();
    StageSummary current = takeLatest(candidates, null);
    while (current != null) {
      path.add(current.stageId());
      current = takeLatest(candidates, current);
    }
    Collections.reverse(path);
    return path;
  }

  private static @Nullable StageSummary takeLatest(
      List<StageSummary> candidates, @Nullable StageSummary follower) {
    int latest = -1;
    for (int i = 0; i < candidates.size(); i++) {
      StageSummary stage = candidates.get(i);
      boolean eligible = follower == null || awaited(stage, follower);
      if (eligible && (latest < 0 || end(stage) >= end(candidates.get(latest)))) {
        latest = i;
      }
    }
    return latest < 0 ? null : candidates.remove(latest);
  }

  // What goes to the driver (a broadcast, a sample, an earlier result) leaves no link but time.
  private static boolean awaited(StageSummary stage, StageSummary follower) {
    if (stage.role() == StageRole.SHUFFLE) {
      return follower.parents().contains(stage.stageId());
    }
    return end(stage) <= follower.startMillis();
  }

  private static long end(StageSummary stage) {
    return stage.endMillis().orElse(Long.MAX_VALUE);
  }
}
