package io.emberline.agent.internal.stages;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.facets.internal.stages.StageRole;
import io.emberline.facets.internal.stages.StageStatus;
import io.emberline.facets.internal.stages.StageSummary;
import io.emberline.facets.internal.stages.TaskSummary;
import java.util.List;
import java.util.Set;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/**
 * The state of one stage over all its attempts. Runs that share a stage share this object and each
 * pass it the same events, so it takes an event only once.
 */
final class Stage {
  private static final long[] NO_IDS = {};

  private final int id;
  private final int shuffleId;
  private final JobGraph.Place place;
  private final int firstTaskCount;
  private final boolean coversAllPartitions;
  private final long startTime;
  private final TaskTally tasks;
  private final Slots slots;

  private StageStatus status = StageStatus.RUNNING;
  private boolean everSucceeded;
  private int attempts;
  private int attemptNumber = -1;
  private long attemptStart;
  private long endTime;
  private long idleAtAttemptStart;
  private long markAtAttemptStart;
  private long idleMillis;
  private boolean sawAllSlots = true;
  private boolean sawAllTasks = true;
  private long[] accumulatorIds = NO_IDS;
  private @Nullable SparkListenerTaskEnd lastTask;

  Stage(StageInfo info, JobGraph.Place place, Slots slots) {
    this.place = place;
    this.slots = slots;
    id = info.stageId();
    shuffleId = StageInfos.shuffleId(info);
    firstTaskCount = info.numTasks();
    coversAllPartitions = !writesShuffle() || runsAllPartitions(info);
    startTime = StageInfos.submissionTime(info);
    tasks = new TaskTally(startTime);
  }

  void submitted(StageInfo info) {
    if (info.attemptNumber() <= attemptNumber) {
      return;
    }
    attempts++;
    attemptNumber = info.attemptNumber();
    status = StageStatus.RUNNING;
    attemptStart = StageInfos.submissionTime(info);
    markAtAttemptStart = slots.markAt(attemptStart);
    idleAtAttemptStart = slots.idleMillisAt(attemptStart);
  }

  void completed(StageInfo info) {
    if (info.attemptNumber() > attemptNumber) {
      submitted(info);
      sawAllSlots = false; // the attempt began unseen
      sawAllTasks = false;
    }
    if (!isRunning() || info.attemptNumber() < attemptNumber) {
      return;
    }
    status = info.failureReason().isDefined() ? StageStatus.FAILED : StageStatus.SUCCEEDED;
    endTime = Math.max(attemptStart, StageInfos.completionTime(info));
    lastTask = null;
    boolean unbroken = slots.markAt(endTime) == markAtAttemptStart;
    sawAllSlots &= unbroken;
    idleMillis += idleSinceAttemptStart(endTime);
    if (status == StageStatus.SUCCEEDED) {
      everSucceeded = true;
      sawAllTasks &= tasks.partitions() >= firstTaskCount;
      if (coversAllPartitions) {
        tasks.forgetPartitions();
      }
    } else {
      sawAllTasks &= unbroken;
    }
    if (!writesShuffle()) {
      accumulatorIds = StageInfos.accumulatorIds(info);
    }
  }

  /** Notes that the next attempt was not needed: tasks that outlived a failed one did the rest. */
  void hadNothingLeft() {
    if (status == StageStatus.FAILED) {
      status = StageStatus.SUCCEEDED;
      everSucceeded = true;
      endTime = Math.max(endTime, tasks.lastFinish());
    }
  }

  @SuppressWarnings("ReferenceEquality") // the very same event, passed on by another run
  void taskEnded(SparkListenerTaskEnd event) {
    if (event != lastTask) {
      lastTask = event;
      tasks.add(event, status != StageStatus.SUCCEEDED);
    }
  }

  int id() {
    return id;
  }

  int shuffleId() {
    return shuffleId;
  }

  boolean writesShuffle() {
    return shuffleId != StageInfos.NONE;
  }

  boolean wroteShuffle() {
    return writesShuffle() && everSucceeded;
  }

  List<Integer> shufflesRead() {
    return place.shufflesRead;
  }

  boolean isRunning() {
    return status == StageStatus.RUNNING;
  }

  boolean hasSucceeded() {
    return status == StageStatus.SUCCEEDED;
  }

  /** Returns how long a stage that is no longer running took. */
  long millis() {
    return endTime - startTime;
  }

  TaskTally tasks() {
    return tasks;
  }

  /** Whether the tasks of this result stage updated any of these metrics. */
  boolean updatedAny(Set<Long> metricIds) {
    for (long accumulator : accumulatorIds) {
      if (metricIds.contains(accumulator)) {
        return true;
      }
    }
    return false;
  }

  StageRole role() {
    return writesShuffle() ? StageRole.SHUFFLE : place.resultRole;
  }

  /** Describes what the stage knows by itself; a running one is measured up to {@code now}. */
  StageSummary.Builder summarize(long now, List<Long> openLaunches, int destinations) {
    StageSummary.Builder summary =
        StageSummary.builder().stageId(id).attempts(attempts).status(status).startMillis(startTime);
    if (place.jobId != StageInfos.NONE) {
      summary.jobId(place.jobId);
    }
    if (!isRunning()) {
      summary.endMillis(endTime);
    }
    boolean unbroken = !isRunning() || slots.markAt(now) == markAtAttemptStart;
    if (sawAllSlots && unbroken && slots.sawExecutor()) {
      summary.idleSlotMillis(idleMillis + (isRunning() ? idleSinceAttemptStart(now) : 0));
    }
    if (sawAllTasks && unbroken) {
      TaskSummary.Builder figures =
          tasks.summarize(writesShuffle(), attemptStart, isRunning() ? now : endTime, openLaunches);
      if (destinations != StageInfos.NONE) {
        figures.shufflePieces((long) tasks.partitions() * destinations);
      }
      summary.tasks(figures.build());
    }
    return summary;
  }

  private long idleSinceAttemptStart(long time) {
    return Math.max(0, slots.idleMillisAt(time) - idleAtAttemptStart);
  }

  // A stage that only repairs another's shuffle may be given other partitions in its next attempt.
  private static boolean runsAllPartitions(StageInfo info) {
    List<RDDInfo> rdds = StageInfos.rdds(info);
    return rdds.isEmpty() || rdds.get(0).numPartitions() <= info.numTasks();
  }
}
