package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.stages.Cluster;
import io.emberline.agent.internal.stages.StageRecorder;
import io.emberline.agent.internal.statistics.TaskTotals;
import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.internal.SchemaUrls;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.UnaryOperator;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.jspecify.annotations.Nullable;

/** The jobs, stages and tasks of one action. */
final class Work {
  final TaskTotals totals = new TaskTotals();
  final StageRecorder stages;
  final List<RDD<?>> jobRdds = new ArrayList<>();
  final List<Integer> stageIds = new ArrayList<>();
  @Nullable SparkListenerJobStart firstJob;
  boolean hasLostEvents;

  Work(Cluster cluster) {
    stages = cluster.newRecorder();
  }

  @Nullable Properties firstProperties() {
    return firstJob == null ? null : firstJob.properties();
  }

  /** Returns the {@code spark_jobDetails} facet, of the first job, or null if none ran. */
  @Nullable Facet jobDetails(UnaryOperator<String> mask) {
    if (firstJob == null) {
      return null;
    }
    Properties properties =
        firstJob.properties() == null ? new Properties() : firstJob.properties();
    String description = properties.getProperty("spark.job.description");
    return PlainFacet.of(
        "spark_jobDetails",
        SchemaUrls.ANY_RUN_FACET,
        PlainFacet.object(
            "jobId", firstJob.jobId(),
            "jobDescription",
                description == null ? null : Ending.shortened(mask.apply(description), 1_000),
            "jobGroup", properties.getProperty("spark.jobGroup.id"),
            "jobCallSite", properties.getProperty("callSite.short")));
  }
}
