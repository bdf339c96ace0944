package io.emberline.agent.internal.stages.scheduler;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.facets.internal.stages.Boundary;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;

/**
 * A stage as a job announced it; many are skipped and never run. An event log has no shuffle ids,
 * so a shuffle is known by the last RDD of the stage that writes it.
 */
final class ListedStage {
  final int stageId;
  final int lastRddId;
  final List<ListedStage> parents = new ArrayList<>(0);
  boolean isParent;

  // Only for a shuffle that no exchange in a plan stands for.
  Boundary boundary = Boundary.UNKNOWN;
  int destinations = StageInfos.NONE;

  ListedStage(StageInfo stage) {
    List<RDDInfo> rdds = StageInfos.rdds(stage);
    stageId = stage.stageId();
    lastRddId = rdds.isEmpty() ? Integer.MIN_VALUE + stageId : rdds.get(0).id();
  }
}
