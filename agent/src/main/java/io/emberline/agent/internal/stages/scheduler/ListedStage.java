package io.emberline.agent.internal.stages.scheduler;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.internal.stages.tasks.StageRdds;
import io.emberline.facets.internal.stages.Boundary;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.scheduler.StageInfo;

/**
 * A stage as a job announced it; many are skipped and never run. An event log has no shuffle ids,
 * so a shuffle is known by the last RDD of the stage that writes it.
 */
final class ListedStage {
  final StageInfo info;
  final StageRdds rdds;
  final int stageId;
  final int lastRddId;
  final List<ListedStage> parents = new ArrayList<>(0);
  boolean isParent;

  // Only for a shuffle that no exchange in a plan stands for.
  Boundary boundary = Boundary.UNKNOWN;
  int destinations = StageInfos.NONE;

  ListedStage(StageInfo stage) {
    info = stage;
    rdds = new StageRdds(stage);
    stageId = stage.stageId();
    lastRddId = rdds.all().isEmpty() ? Integer.MIN_VALUE + stageId : rdds.all().get(0).id();
  }
}
