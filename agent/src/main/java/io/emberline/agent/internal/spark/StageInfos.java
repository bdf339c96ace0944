package io.emberline.agent.internal.spark;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.util.List;
import org.apache.spark.rdd.RDDOperationScope;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;

/** The getters of Spark's stage descriptions whose signatures differ between Sparks. */
public final class StageInfos {
  /** Stands for a time or an id that Spark has not set. */
  public static final int NONE = -1;

  private static final Accessor STAGES = Accessor.method(SparkListenerJobStart.class, "stageInfos");
  private static final Accessor RDDS = Accessor.method(StageInfo.class, "rddInfos");
  private static final Accessor PARENT_STAGES = Accessor.method(StageInfo.class, "parentIds");
  private static final Accessor PARENT_RDDS = Accessor.method(RDDInfo.class, "parentIds");

  private StageInfos() {}

  public static List<StageInfo> of(SparkListenerJobStart job) {
    return STAGES.list(job, StageInfo.class);
  }

  /** Returns a stage's RDDs: its last one first, the others in no order. */
  public static List<RDDInfo> rdds(StageInfo stage) {
    return RDDS.list(stage, RDDInfo.class);
  }

  public static List<Integer> parentIds(StageInfo stage) {
    return PARENT_STAGES.list(stage, Integer.class);
  }

  public static List<Integer> parentIds(RDDInfo rdd) {
    return PARENT_RDDS.list(rdd, Integer.class);
  }

  /** Returns the id of the shuffle that a stage writes, or {@link #NONE}. */
  public static int shuffleId(StageInfo stage) {
    return (int) orNone(stage.shuffleDepId());
  }

  /** Returns when an attempt began, or {@link #NONE} if it had no task to run. */
  public static long submissionTime(StageInfo stage) {
    return orNone(stage.submissionTime());
  }

  public static long completionTime(StageInfo stage) {
    return orNone(stage.completionTime());
  }

  /** Returns the name of the operation or plan node that made an RDD, or "". */
  public static String scopeName(RDDInfo rdd) {
    RDDOperationScope scope = Scala.orNull(rdd.scope());
    return scope == null ? "" : scope.name();
  }

  private static long orNone(scala.Option<Object> number) {
    return number.isDefined() ? ((Number) number.get()).longValue() : NONE;
  }
}
