package io.emberline.agent.internal.stages.tasks;

import io.emberline.agent.internal.spark.StageInfos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/** The RDDs of one stage, and how often the stage reads each of their partitions. */
public final class StageRdds {
  /** Behind a cache that is asked twice, which may or may not compute its rows twice. */
  static final long UNKNOWN = -1;

  private final StageInfo info;
  private @Nullable List<RDDInfo> rdds;
  private final Map<Integer, RDDInfo> byId = new HashMap<>(0);
  private final Map<Integer, Long> timesRead = new HashMap<>(0);

  public StageRdds(StageInfo info) {
    this.info = info;
  }

  /** Returns them with the stage's last RDD first. */
  public List<RDDInfo> all() {
    if (rdds == null) {
      rdds = StageInfos.rdds(info);
    }
    return rdds;
  }

  public int partitionCount() {
    return all().isEmpty() ? info.numTasks() : all().get(0).numPartitions();
  }

  /** Returns the ids of those that are cached once they have been computed. */
  public List<Integer> persisted() {
    List<Integer> ids = new ArrayList<>(0);
    for (RDDInfo rdd : all()) {
      if (rdd.storageLevel().isValid()) {
        ids.add(rdd.id());
      }
    }
    return ids;
  }

  @Nullable RDDInfo find(int rddId) {
    if (byId.isEmpty()) {
      all().forEach(rdd -> byId.put(rdd.id(), rdd));
    }
    return byId.get(rddId);
  }

  /** Returns 1 but for a union with itself or a cartesian product; 0 for another stage's RDD. */
  long timesRead(int rddId) {
    if (find(rddId) == null) {
      return 0;
    }
    if (timesRead.isEmpty()) {
      timesRead.put(all().get(0).id(), 1L);
      if (branches()) {
        List<RDDInfo> childrenFirst = new ArrayList<>(all());
        childrenFirst.sort((one, other) -> Integer.compare(other.id(), one.id()));
        childrenFirst.forEach(this::passOn);
      }
    }
    return timesRead.getOrDefault(rddId, 1L);
  }

  private boolean branches() {
    for (RDDInfo rdd : all()) {
      if (StageInfos.parentIds(rdd).size() > 1) {
        return true;
      }
    }
    return false;
  }

  private void passOn(RDDInfo rdd) {
    long own = timesRead.getOrDefault(rdd.id(), 1L);
    boolean isKnown = own == 1 || (own != UNKNOWN && !rdd.storageLevel().isValid());
    List<Integer> parents = StageInfos.parentIds(rdd);
    boolean isProduct = parents.size() == 2 && rdd.name().endsWith("CartesianRDD");
    for (int i = 0; i < parents.size(); i++) {
      RDDInfo partner = isProduct ? find(parents.get(1 - i)) : null;
      long times = !isKnown ? UNKNOWN : partner == null ? own : own * partner.numPartitions();
      long before = timesRead.getOrDefault(parents.get(i), 0L);
      timesRead.put(parents.get(i), times < 0 || before < 0 ? UNKNOWN : before + times);
    }
  }
}
