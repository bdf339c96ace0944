package io.emberline.agent.internal.stages.scheduler;

import io.emberline.agent.internal.spark.StageInfos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.StageInfo;
import org.jspecify.annotations.Nullable;

/** A job that has not ended, with the stages that it announced. */
final class OpenJob {
  private static final String BROADCAST = "broadcast exchange (runId";

  final int id;
  final long executionId;
  final boolean isBroadcast;
  final Map<Integer, ListedStage> stages = new HashMap<>();

  /** Its persisted RDDs that an earlier job has listed. */
  final List<Integer> cachedRdds = new ArrayList<>(0);

  @Nullable StageWatcher watcher;

  OpenJob(SparkListenerJobStart job) {
    Properties properties = job.properties() == null ? new Properties() : job.properties();
    String execution = properties.getProperty("spark.sql.execution.id");
    id = job.jobId();
    executionId = execution == null ? StageInfos.NONE : Long.parseLong(execution);
    // Before Spark 3.5 the mark is in the description.
    isBroadcast =
        properties.getProperty("spark.job.tags", "").contains(BROADCAST)
            || properties.getProperty("spark.job.description", "").startsWith(BROADCAST);
    List<StageInfo> infos = StageInfos.of(job);
    for (StageInfo info : infos) {
      stages.put(info.stageId(), new ListedStage(info));
    }
    for (StageInfo info : infos) {
      for (Integer parentId : StageInfos.parentIds(info)) {
        ListedStage parent = stages.get(parentId);
        if (parent != null) {
          parent.isParent = true;
          listing(info).parents.add(parent);
        }
      }
    }
    if (infos.size() > 1) {
      RddShuffles.explain(this, infos);
    }
  }

  ListedStage listing(StageInfo stage) {
    ListedStage listed = stages.get(stage.stageId());
    return listed == null ? new ListedStage(stage) : listed;
  }
}
