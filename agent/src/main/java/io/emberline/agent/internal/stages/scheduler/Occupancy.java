package io.emberline.agent.internal.stages.scheduler;

/** Sums up the time in which at least one of some tasks ran. */
public final class Occupancy {
  private int running;
  private long clock;
  private long busyMillis;

  /** Notes that tasks began or, with a negative number, ended. */
  public void change(long time, int tasks) {
    busyMillis = busyMillisAt(time);
    clock = Math.max(clock, time);
    running = Math.max(0, running + tasks);
  }

  public long busyMillisAt(long time) {
    return busyMillis + (running > 0 ? Math.max(0, time - clock) : 0);
  }
}
