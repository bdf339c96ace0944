package io.emberline.agent.internal.stages.forecast;

import java.util.PriorityQueue;

/** Plays recorded stages once on a number of slots, first come first served as Spark does. */
final class Simulation {
  private final WorkGraph graph;
  private final int slots;
  private final Progress[] stages;
  private final PriorityQueue<Step> steps = new PriorityQueue<>();
  private final PriorityQueue<Progress> runnable = new PriorityQueue<>();
  private int free;
  private double end;

  /** The moment at which some tasks of a stage finish or, with none, at which it may begin. */
  private static final class Step implements Comparable<Step> {
    final double time;
    final Progress stage;
    final int tasks;

    Step(double time, Progress stage, int tasks) {
      this.time = time;
      this.stage = stage;
      this.tasks = tasks;
    }

    @Override
    public int compareTo(Step other) {
      return Double.compare(time, other.time);
    }
  }

  private static final class Progress implements Comparable<Progress> {
    final int index;
    final StageWork work;
    int awaited;
    double ready;
    int batch;
    int launchedOfBatch;
    int running;

    Progress(int index, StageWork work, int awaited) {
      this.index = index;
      this.work = work;
      this.awaited = awaited;
      ready = awaited == 0 ? 0 : Double.NEGATIVE_INFINITY;
    }

    boolean hasTasksLeft() {
      TaskProfile tasks = work.tasks();
      while (batch < tasks.batches() && launchedOfBatch >= tasks.count(batch)) {
        batch++;
        launchedOfBatch = 0;
      }
      return batch < tasks.batches();
    }

    @Override
    public int compareTo(Progress other) {
      return Long.compare(work.priority(), other.work.priority());
    }
  }

  Simulation(WorkGraph graph, int slots) {
    this.graph = graph;
    this.slots = slots;
    free = slots;
    stages = new Progress[graph.works.size()];
    for (int i = 0; i < stages.length; i++) {
      stages[i] = new Progress(i, graph.works.get(i), graph.awaited[i]);
      submitIfReady(stages[i]);
    }
  }

  long run() {
    while (!steps.isEmpty()) {
      Step step = steps.remove();
      Progress stage = step.stage;
      free += step.tasks;
      stage.running -= step.tasks;
      if (!stage.hasTasksLeft() && stage.running == 0) {
        finish(stage, step.time + stage.work.tailMillis());
      } else if (step.tasks == 0) {
        runnable.add(stage);
      }
      while (free > 0 && !runnable.isEmpty()) {
        launch(runnable.element(), step.time);
      }
    }
    return Math.round(end);
  }

  private void launch(Progress stage, double now) {
    TaskProfile tasks = stage.work.tasks();
    int taken = 1;
    int waves = 1;
    double millis = (double) tasks.longest(stage.batch);
    if (stage.launchedOfBatch > 0) {
      // The rest of a batch are alike, so a slot takes its whole share of them in one step.
      int left = tasks.count(stage.batch) - stage.launchedOfBatch;
      waves = Math.max(1, left / slots);
      taken = Math.min(free, left / waves);
      millis = waves * tasks.meanOfRest(stage.batch);
    }
    stage.launchedOfBatch += taken * waves;
    stage.running += taken;
    free -= taken;
    steps.add(new Step(now + millis, stage, taken));
    if (!stage.hasTasksLeft()) {
      runnable.remove();
    }
  }

  private void finish(Progress stage, double time) {
    end = Math.max(end, time);
    for (int index : graph.followers.get(stage.index)) {
      Progress follower = stages[index];
      follower.ready = Math.max(follower.ready, time);
      follower.awaited--;
      submitIfReady(follower);
    }
  }

  private void submitIfReady(Progress stage) {
    if (stage.awaited == 0) {
      steps.add(
          new Step(stage.ready + graph.delays[stage.index] + stage.work.leadMillis(), stage, 0));
    }
  }
}
