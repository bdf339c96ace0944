package io.emberline.agent.internal.bus;

import com.google.auto.value.AutoValue;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/** What a job runs, which its event does not say. */
@AutoValue
public abstract class SubmittedJob {
  private static final Member ACTIVE_JOBS = Member.method("jobIdToActiveJob");
  private static final Member FINAL_STAGE = Member.method("finalStage");
  private static final Member RDD_OF_STAGE = Member.method("rdd");
  private static final Member FUNCTION = Member.method("func");

  public abstract RDD<?> rdd();

  /** What a result job does with each partition. */
  public abstract @Nullable Object function();

  /** Certain on the scheduler's thread; elsewhere a short job may be gone. */
  static @Nullable SubmittedJob find(SparkContext spark, int jobId) {
    @SuppressWarnings("unchecked")
    scala.collection.Map<Object, Object> jobs =
        (scala.collection.Map<Object, Object>) ACTIVE_JOBS.find(spark.dagScheduler());
    Object stage = jobs == null ? null : FINAL_STAGE.find(Scala.orNull(jobs.get(jobId)));
    return stage == null
        ? null
        : new AutoValue_SubmittedJob((RDD<?>) RDD_OF_STAGE.get(stage), FUNCTION.find(stage));
  }
}
