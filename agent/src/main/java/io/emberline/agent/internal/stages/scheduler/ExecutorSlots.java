package io.emberline.agent.internal.stages.scheduler;

/** One executor: its size, and whether a task that starts on it has to wait for it to warm up. */
final class ExecutorSlots {
  /** Spark ends the Python workers that have been idle for this long. */
  private static final long WORKER_IDLE_MILLIS = 60_000;

  final int cores;
  final int slots;
  private boolean hasReadRows;
  private int pythonTasks;
  private int pythonWorkers;
  private long lastPythonFinish;

  ExecutorSlots(int cores, int slots) {
    this.cores = cores;
    this.slots = slots;
  }

  /**
   * Returns whether the task is among the executor's first to read rows, or needs a new Python
   * worker.
   */
  boolean launch(long time, boolean runsPython) {
    if (runsPython) {
      if (pythonTasks == 0 && time - lastPythonFinish > WORKER_IDLE_MILLIS) {
        pythonWorkers = 0;
      }
      pythonTasks++;
      if (pythonWorkers < Math.min(slots, pythonTasks)) {
        pythonWorkers++;
        return true;
      }
    }
    return !hasReadRows;
  }

  /** A task that only lists files leaves Spark's readers and generated code as cold as before. */
  void readRows() {
    hasReadRows = true;
  }

  void finish(long time, boolean ranPython) {
    if (ranPython) {
      pythonTasks--;
      lastPythonFinish = time;
    }
  }
}
