package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.bus.Observation;
import io.emberline.agent.internal.bus.SubmittedJob;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.rdd.HadoopOutput;
import io.emberline.agent.internal.connectors.rdd.RddInputs;
import io.emberline.agent.internal.connectors.rdd.RddNames;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.naming.JobNames;
import io.emberline.agent.internal.origin.Origin;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.StandardFacets;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.spark.scheduler.JobFailed;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.StageInfo;
import org.jspecify.annotations.Nullable;

/** Makes a run of each job that a user starts on an RDD, outside any SQL execution. */
final class RddJobs {
  private static final Pattern PYTHONS_SAMPLING =
      Pattern.compile("(sortBy|sortByKey|zipWithIndex) at ");

  private final Application application;
  private final Scheduling scheduling;
  private final Map<Integer, Job> open = new LinkedHashMap<>();

  private static final class Job {
    final Work work;
    final Report report;
    final RddInputs inputs;
    @Nullable Run run;

    Job(Work work, Report report, RddInputs inputs) {
      this.work = work;
      this.report = report;
      this.inputs = inputs;
    }
  }

  RddJobs(Application application, Scheduling scheduling) {
    this.application = application;
    this.scheduling = scheduling;
  }

  void started(Observation observation, SparkListenerJobStart start) {
    SubmittedJob submitted = observation.note(SubmittedJob.class);
    if (submitted == null || !isUsers(start)) {
      scheduling.jobStarted(null, observation, Observation.NO_EXECUTION);
      return;
    }
    Report report = new Report();
    Context context =
        new Context(
            application.catalogue, application.spark, null, report.problems, report.secrets);
    RddInputs inputs = RddInputs.of(List.of(submitted.rdd()), context);
    RddInputs.rememberCheckpoints(submitted.rdd(), context);
    report.addInputs(inputs.datasets());
    report.problems.run(
        "find the output", () -> report.addOutputs(HadoopOutput.of(submitted.function(), context)));
    Job job = new Job(scheduling.begin(), report, inputs);
    open.put(start.jobId(), job);
    scheduling.jobStarted(job.work, observation, Observation.NO_EXECUTION);

    boolean reads = !report.inputs.isEmpty() || context.metUnknown();
    RunOptions options = application.options;
    if (options.reportsRddJobs
        && (!report.outputs.isEmpty() || (reads && options.reportsReadOnly))) {
      String name = JobNames.normalize(RddNames.chain(submitted.rdd()));
      job.run = Run.of(application, application.ownerOf(null), name, null, start.time());
      job.run.addJobFacet(StandardFacets.jobType("BATCH", "RDD_JOB"));
      job.run.addRunFacet(application.facets.sparkProperties(null));
      job.run.addRunFacet(
          job.work.jobDetails(text -> application.emitter.mask(text, report.secrets)));
      StageInfo last =
          Collections.max(StageInfos.of(start), Comparator.comparingInt(StageInfo::stageId));
      job.run.addRunFacet(
          Origin.ofJob(last.name(), last.details(), start.properties())
              .facet(text -> application.emitter.mask(text, report.secrets)));
      job.run.start(report);
    }
  }

  /** Spark SQL runs jobs to list files and infer schemas, and sorting runs one to sample. */
  private static boolean isUsers(SparkListenerJobStart start) {
    StageInfo last =
        Collections.max(StageInfos.of(start), Comparator.comparingInt(StageInfo::stageId));
    String called = Executions.calledMethod(last.details());
    return StageInfos.shuffleId(last) == StageInfos.NONE
        && (!called.startsWith("org.apache.spark.sql.")
            || called.contains(".DataFrameStatFunctions."))
        && !PYTHONS_SAMPLING.matcher(last.name()).lookingAt()
        && !called.contains("RDDFunctions.sortByKey")
        && !called.endsWith("RDD.sortBy")
        && !called.endsWith("RDD.zipWithIndex");
  }

  void ended(SparkListenerJobEnd end) {
    Job job = open.remove(end.jobId());
    if (job != null) {
      Throwable failure =
          end.jobResult() instanceof JobFailed ? ((JobFailed) end.jobResult()).exception() : null;
      finish(job, Ending.of(failure), end.time());
    }
  }

  private void finish(Job job, Ending ending, long time) {
    Report report = job.report;
    long start = job.work.firstJob == null ? time : job.work.firstJob.time();
    scheduling.finish(job.work, start, time, report.problems);
    application.actionEnded(ending.masked(text -> application.emitter.mask(text, report.secrets)));
    if (job.run == null) {
      return;
    }
    report.problems.run(
        "measure the inputs", () -> report.addInputs(job.inputs.measure(job.work.totals)));
    // The tasks' byte counts take in checksum files, and nothing counts the files themselves.
    Volume written = Volume.ofRows(OptionalLong.of(job.work.totals.rowsWritten(id -> true)));
    report.outputs.replaceAll((name, output) -> output.withVolume(written));
    report.addStages(job.work, ending, text -> application.emitter.mask(text, report.secrets));
    if (job.work.hasLostEvents) {
      report.distrustTasks();
    }
    if (!ending.succeeded()) {
      report.claimNothing();
    }
    job.run.end(ending, time, report);
  }

  void abortAll(long time) {
    open.values()
        .forEach(job -> Guard.run("end an open run", () -> finish(job, Ending.ABORT, time)));
    open.clear();
  }
}
