package io.emberline.agent.internal.stages;

import io.emberline.facets.internal.stages.Boundary;
import io.emberline.facets.internal.stages.Finding;
import io.emberline.facets.internal.stages.Finding.Kind;
import io.emberline.facets.internal.stages.SlowTask;
import io.emberline.facets.internal.stages.StageSummary;
import io.emberline.facets.internal.stages.TaskCosts;
import io.emberline.facets.internal.stages.TaskSummary;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/** Turns one stage's figures into what the person on call should know. */
final class Findings {
  private static final int OUTLIER_FACTOR = 3;
  private static final long OUTLIER_MARGIN_MILLIS = 5_000;

  private Findings() {}

  /** Returns a stage's findings; {@code inputs} are the shuffles that it reads. */
  static List<Finding> of(StageSummary stage, TaskTally tally, List<Boundary> inputs) {
    if (stage.tasks().isEmpty()) {
      return List.of();
    }
    TaskSummary tasks = stage.tasks().get();
    List<Finding> findings = new ArrayList<>();
    if (tasks.times().isPresent()) {
      long median = tasks.times().get().median();
      for (SlowTask task : tasks.slowest()) {
        if (isOutlier(task.millis(), median)) {
          findings.add(slowTask(stage.stageId(), task, median, tally.medianRows(), inputs));
        }
      }
    }
    if (tasks.costs().isPresent() && tasks.costs().get().spillBytes() > 0) {
      findings.add(spill(stage.stageId(), tasks.costs().get()));
    }
    if (stage.attempts() > 1 || tally.retried() || tally.lostOutputs() > 0) {
      findings.add(retries(stage, tasks, tally));
    }
    return findings;
  }

  private static boolean isOutlier(long millis, long median) {
    return millis >= OUTLIER_FACTOR * median && millis - median >= OUTLIER_MARGIN_MILLIS;
  }

  private static Finding slowTask(
      int stageId, SlowTask task, long medianMillis, long medianRows, List<Boundary> inputs) {
    String facts =
        format(
            "Partition %d of stage %d took %s against a median of %s, and read %s against a median"
                + " of %,d. ",
            task.partition(),
            stageId,
            duration(task.millis()),
            duration(medianMillis),
            count(task.rows(), "row"),
            medianRows);
    if (task.rows() > 0 && task.rows() >= OUTLIER_FACTOR * medianRows) {
      return Finding.ofTask(Kind.SKEW, stageId, task.partition(), facts + skewRemedy(inputs));
    }
    String remedy =
        format(
            "Check executor %s and any slow call in the task, or set spark.speculation=true.",
            task.executor());
    return Finding.ofTask(Kind.STRAGGLER, stageId, task.partition(), facts + remedy);
  }

  private static String skewRemedy(List<Boundary> inputs) {
    if (inputs.isEmpty()) {
      return "Split the largest input files or partitions, or repartition after reading.";
    }
    Set<String> keys = new LinkedHashSet<>();
    boolean joins = false;
    for (Boundary input : inputs) {
      keys.addAll(input.keys());
      joins |= input.cause() == Boundary.Cause.JOIN;
    }
    return format(
        "Look for a frequent or null value of %s, and %s.",
        keys.isEmpty() ? "the shuffle key" : String.join(", ", keys),
        joins
            ? "filter it out, salt it or broadcast the smaller side of the join"
            : "filter it out, salt it or add a column to the key");
  }

  private static Finding spill(int stageId, TaskCosts costs) {
    return Finding.ofStage(
        Kind.SPILL,
        stageId,
        format(
            "Stage %d spilled %s to disk, with at most %s of memory in one task. Use more"
                + " partitions, or give the executors more memory per core.",
            stageId, size(costs.spillBytes()), size(costs.peakMemoryBytes())));
  }

  private static Finding retries(StageSummary stage, TaskSummary tasks, TaskTally tally) {
    StringJoiner facts = new StringJoiner(" and ");
    if (stage.attempts() > 1) {
      facts.add("needed " + count(stage.attempts(), "attempt"));
    }
    if (tasks.failed() > 0) {
      facts.add(
          format(
              "spent %s on %s",
              duration(tally.failedMillis()), count(tasks.failed(), "failed task")));
    }
    if (tally.lostOutputs() > 0) {
      facts.add("lost the output of " + count(tally.lostOutputs(), "finished task"));
    }
    if (facts.length() == 0) {
      facts.add("ran tasks again after " + count(tasks.killed(), "kill"));
    }
    String remedy =
        stage.attempts() > 1 || tally.lostOutputs() > 0
            ? "Look in the driver's log for lost executors, which often ran out of memory or were"
                + " preempted."
            : "Look in the driver's log for the first task error.";
    return Finding.ofStage(
        Kind.RETRIES, stage.stageId(), format("Stage %d %s. %s", stage.stageId(), facts, remedy));
  }

  private static String count(long number, String noun) {
    return format("%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  private static String duration(long millis) {
    if (millis < 1_000) {
      return millis + " ms";
    }
    return millis < 120_000 ? format("%.1f s", millis / 1e3) : format("%.1f min", millis / 6e4);
  }

  private static String size(long bytes) {
    int unit = (63 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
    return unit == 0
        ? count(bytes, "byte")
        : format("%.1f %ciB", bytes / Math.pow(1024, unit), "KMGTPE".charAt(unit - 1));
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation is not on the class path
  private static String format(String template, Object... values) {
    return String.format(Locale.ROOT, template, values);
  }
}
