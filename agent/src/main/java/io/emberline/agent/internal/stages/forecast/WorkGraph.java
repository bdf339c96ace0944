package io.emberline.agent.internal.stages.forecast;

import java.util.ArrayList;
import java.util.List;

/** What each stage had to wait for, and how long the driver took after that to submit it. */
final class WorkGraph {
  /** A stage that ended this long into a pause of the driver is taken to have ended the pause. */
  private static final long COINCIDENCE_MILLIS = 250;

  final List<StageWork> works;
  final List<List<Integer>> followers = new ArrayList<>();
  final int[] awaited;
  final long[] delays;
  private long tasks;
  private long floor = -1;

  /** Takes stages in the order of their ends, and the moment from which lengths count. */
  WorkGraph(List<StageWork> works, long origin) {
    this.works = works;
    awaited = new int[works.size()];
    delays = new long[works.size()];
    for (int i = 0; i < works.size(); i++) {
      followers.add(new ArrayList<>(1));
      link(i, origin);
      tasks += works.get(i).tasks().launched();
    }
  }

  /** Returns the time from the origin to the end of the last stage. */
  long millisOn(int slots) {
    if (slots < tasks) {
      return new Simulation(this, slots).run();
    }
    if (floor < 0) {
      floor = new Simulation(this, Integer.MAX_VALUE).run();
    }
    return floor;
  }

  // A result that went to the driver leaves no link but time, so all that starts later awaits it.
  private void link(int index, long origin) {
    StageWork work = works.get(index);
    long ready = Math.min(origin, work.submitted());
    long impliedUntil = Long.MIN_VALUE;
    int latest = -1;
    for (int i = index - 1; i >= 0; i--) {
      StageWork earlier = works.get(i);
      if (earlier.ended() > work.submitted()) {
        continue;
      }
      latest = Math.max(latest, i);
      boolean toDriver = earlier.writes() == StageWork.TO_DRIVER;
      if (toDriver ? earlier.ended() > impliedUntil : work.reads().contains(earlier.writes())) {
        await(i, index);
        ready = Math.max(ready, earlier.ended());
        impliedUntil = toDriver ? Math.max(impliedUntil, earlier.submitted()) : impliedUntil;
      }
    }
    if (latest >= 0 && works.get(latest).ended() > ready + COINCIDENCE_MILLIS) {
      await(latest, index);
      ready = works.get(latest).ended();
    }
    delays[index] = work.submitted() - (awaited[index] == 0 ? origin : ready);
  }

  private void await(int earlier, int later) {
    followers.get(earlier).add(later);
    awaited[later]++;
  }
}
