package io.emberline.agent.internal.stages.findings;

import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.facets.internal.stages.Finding.Kind;
import io.emberline.facets.internal.stages.StageRole;
import io.emberline.facets.internal.text.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** DRIVER: most of a run passed with no stage under way, so that executors cannot help. */
final class DriverFault {
  private static final long WARM_UP_MILLIS = 10_000;

  private final RunEvidence run;
  private final StageEvidence first;
  private StageEvidence last;
  private StageEvidence afterLongestPause;
  private final long before;
  private long between;
  private long longestPause;
  private final long after;

  private DriverFault(RunEvidence run, List<StageEvidence> stages) {
    this.run = run;
    first = stages.get(0);
    last = first;
    afterLongestPause = first;
    before = Math.max(0, first.summary.startMillis() - run.startMillis());
    for (StageEvidence stage : stages) {
      long pause = Math.max(0, stage.summary.startMillis() - end(last));
      between += pause;
      if (pause > longestPause) {
        longestPause = pause;
        afterLongestPause = stage;
      }
      last = end(stage) > end(last) ? stage : last;
    }
    after = Math.max(0, run.endMillis() - end(last));
  }

  static @Nullable Fault of(RunEvidence run) {
    List<StageEvidence> stages = new ArrayList<>(run.stages());
    stages.removeIf(stage -> stage.summary.endMillis().orElse(Long.MAX_VALUE) < run.startMillis());
    return stages.isEmpty() || run.driverMillis().isEmpty()
        ? null
        : new DriverFault(run, stages).find();
  }

  private @Nullable Fault find() {
    // A stage that waits for slots runs no task either, and that is not the driver's doing.
    long idle = Math.min(before + between + after, run.driverMillis().orElse(0));
    long blamed = idle - (run.first() ? WARM_UP_MILLIS : 0);
    if (2 * blamed <= run.millis()) {
      return null;
    }
    String facts =
        "No task ran for "
            + Units.duration(idle)
            + " of the run's "
            + Units.duration(run.millis())
            + ", so more executors will not help. ";
    Fault fault;
    if (after >= before && after >= between) {
      fault = afterLastStage(facts);
    } else if (before >= between) {
      fault = beforeFirstStage(facts);
    } else {
      fault = betweenStages(facts);
    }
    return fault.costing(blamed);
  }

  private Fault beforeFirstStage(String facts) {
    long listing = sumOfMetric("metadata time");
    if (2 * listing >= before) {
      return fault(
          first,
          facts + "Listing files took " + Units.duration(listing) + ".",
          "Filter on partition columns, or keep fewer files and partitions.");
    }
    return fault(
        first,
        facts
            + Units.duration(before)
            + " passed in planning, listing and catalog calls, before stage "
            + first.id()
            + ".",
        "Unless the metastore was slow, shorten the plan with a checkpoint, or read fewer files and partitions.");
  }

  private Fault betweenStages(String facts) {
    String where =
        Units.duration(between)
            + " passed between stages, the longest pause of "
            + Units.duration(longestPause)
            + " before stage "
            + afterLongestPause.id()
            + ".";
    boolean buildsBroadcast =
        run.stages().stream()
            .anyMatch(
                stage ->
                    stage.summary.role() == StageRole.BROADCAST
                        && end(stage) == afterLongestPause.summary.startMillis() - longestPause);
    return fault(
        afterLongestPause,
        facts + where,
        buildsBroadcast && 2 * longestPause >= between
            ? "The driver was building a broadcast then, so broadcast less or give the driver more memory."
            : "The driver plans each step in these pauses, so do the same work in fewer, larger statements or give the driver more cores.");
  }

  private Fault afterLastStage(String facts) {
    long commit = sumOfMetric("job commit time");
    boolean writes =
        run.stages().stream().anyMatch(stage -> stage.tasks.output().rows().isPresent());
    if (!writes && commit == 0) {
      return fault(
          last,
          facts
              + Units.duration(after)
              + " passed after the last stage, "
              + last.id()
              + ", while the driver handled its result.",
          "Collect fewer rows, or write them from the executors.");
    }
    String where =
        2 * commit >= after
            ? "The commit took " + Units.duration(commit) + "."
            : Units.duration(after)
                + " passed after the last stage, "
                + last.id()
                + ", in the commit and in updating the catalog.";
    return fault(
        last,
        facts + where,
        "Write fewer files and partitions or, on an object store, use a committer or table format that does not rename files.");
  }

  private long sumOfMetric(String name) {
    Map<Long, Long> byId = new HashMap<>();
    for (StageEvidence stage : run.stages()) {
      for (LoggedNode step : stage.plan.steps()) {
        run.metrics().of(step, name).ifPresent(value -> byId.put(step.metric(name), value));
      }
    }
    return byId.values().stream().mapToLong(Long::longValue).sum();
  }

  private long end(StageEvidence stage) {
    return stage.summary.endMillis().orElse(run.endMillis());
  }

  private static Fault fault(StageEvidence nearest, String facts, String remedy) {
    return new Fault(Kind.DRIVER, nearest.id(), facts, remedy);
  }
}
