package io.emberline.agent.internal.stages;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.internal.stages.StageRole;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDDOperationScope;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;

/** What a run's jobs announced about their stages, many of which are skipped and never run. */
final class JobGraph {
  private static final int MIN_REMEMBERED = 4_096;
  private static final int SAMPLING_RDDS = 3;

  /** Where a stage stands among the jobs and shuffles. */
  static final class Place {
    final int jobId;
    final StageRole resultRole;
    final List<Integer> shufflesRead;

    private Place(int jobId, StageRole resultRole, List<Integer> shufflesRead) {
      this.jobId = jobId;
      this.resultRole = resultRole;
      this.shufflesRead = shufflesRead;
    }
  }

  private static final class Listing {
    final int jobId;
    final boolean inBroadcast;
    final int shuffleId;

    Listing(int jobId, boolean inBroadcast, int shuffleId) {
      this.jobId = jobId;
      this.inBroadcast = inBroadcast;
      this.shuffleId = shuffleId;
    }
  }

  private final Map<Integer, Listing> listings = new LinkedHashMap<>();
  private int remembered = MIN_REMEMBERED;

  void add(SparkListenerJobStart job, List<StageInfo> stages) {
    String tags = job.properties() == null ? null : job.properties().getProperty("spark.job.tags");
    boolean inBroadcast = tags != null && tags.contains("broadcast exchange (runId");
    for (StageInfo stage : stages) {
      listings.putIfAbsent(
          stage.stageId(), new Listing(job.jobId(), inBroadcast, StageInfos.shuffleId(stage)));
    }
    remembered = Math.max(remembered, 2 * stages.size());
    while (listings.size() > remembered) {
      listings.remove(listings.keySet().iterator().next());
    }
  }

  boolean lists(int stageId) {
    return listings.containsKey(stageId);
  }

  Place place(StageInfo stage) {
    // Adaptive execution lists a finished parent under a new id that never runs. The shuffle is
    // what the two have in common.
    List<Integer> shufflesRead = new ArrayList<>();
    for (Integer parentId : StageInfos.parentIds(stage)) {
      Listing parent = listings.get(parentId);
      if (parent != null) {
        shufflesRead.add(parent.shuffleId);
      }
    }
    Listing own = listings.get(stage.stageId());
    StageRole role = own != null && own.inBroadcast ? StageRole.BROADCAST : StageRole.RESULT;
    if (StageInfos.shuffleId(stage) == StageInfos.NONE && samples(StageInfos.rdds(stage))) {
      role = StageRole.SAMPLE;
    }
    return new Place(own == null ? StageInfos.NONE : own.jobId, role, shufflesRead);
  }

  private static boolean samples(List<RDDInfo> rdds) {
    RDDOperationScope scope = rdds.isEmpty() ? null : Scala.orNull(rdds.get(0).scope());
    if (scope == null) {
      return false;
    }
    boolean sortsRdd = scope.name().equals("sortByKey") || scope.name().equals("sortBy");
    if (!sortsRdd && !scope.name().endsWith("Exchange")) {
      return false;
    }
    int inScope = 0;
    for (RDDInfo rdd : rdds) {
      if (scope.equals(Scala.orNull(rdd.scope()))) {
        if (sortsRdd && rdd.name().equals("ShuffledRDD")) {
          return false; // reads the sorted rows
        }
        inScope++;
      }
    }
    // A subquery below an exchange inherits its scope too, but adds fewer RDDs to it.
    return inScope >= (sortsRdd ? 2 : SAMPLING_RDDS);
  }
}
