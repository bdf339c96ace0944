package io.emberline.agent.internal.stages.forecast;

import io.emberline.facets.internal.stages.Forecast;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The finished stages of a run or an application, from which its length on other slots is forecast.
 * Memory is bounded: older stages are played early, and only their lengths are kept.
 */
public final class Workload {
  private static final int MAX_KEPT = 256;
  private static final int UNLIMITED = Integer.MAX_VALUE;

  private final List<StageWork> kept = new ArrayList<>();
  private NavigableMap<Integer, Long> playedMillis = new TreeMap<>();
  private long playedFrom;
  private long playedUntil;

  /** Takes the stage that has just ended; {@code slots} is the most that there have been so far. */
  public void add(StageWork work, int slots) {
    kept.add(work);
    if (kept.size() >= MAX_KEPT) {
      playOlderStages(Math.max(1, slots));
    }
  }

  /**
   * Returns the forecast, or null if no stage ran in this time.
   *
   * @param hadAllSlots whether the work really had these slots to itself throughout. The model is
   *     then corrected by its error on them, which is what it cannot see: waits for locality, say.
   */
  public @Nullable Forecast forecast(int slots, long start, long end, boolean hadAllSlots) {
    boolean isWhole = playedMillis.isEmpty();
    List<StageWork> works = new ArrayList<>(kept.size());
    for (StageWork work : kept) {
      if (!isWhole || work.ended() > start) {
        works.add(work);
      }
    }
    if (works.isEmpty() || slots < 1) {
      return null;
    }
    WorkGraph graph = new WorkGraph(works, isWhole ? start : playedUntil);
    long outside = (isWhole ? 0 : playedFrom - start) + end - works.get(works.size() - 1).ended();
    NavigableMap<Integer, Long> lengths = new TreeMap<>();
    for (int count : slotCounts(slots)) {
      lengths.put(count, Math.max(1, outside + played(count) + graph.millisOn(count)));
    }
    long modelled = lengths.getOrDefault(slots, 1L);
    long real = hadAllSlots ? Math.max(0, end - start) : modelled;
    // A list schedule can get longer by luck with one more slot, which is no advice to give.
    long shortest = Long.MAX_VALUE;
    for (Map.Entry<Integer, Long> point : lengths.entrySet()) {
      long millis =
          point.getKey() < slots ? Math.max(modelled, point.getValue()) : point.getValue();
      shortest = Math.min(shortest, millis);
      point.setValue(
          real >= modelled
              ? shortest + real - modelled
              : Math.round((double) shortest * real / modelled));
    }
    long floor = lengths.pollLastEntry().getValue();
    return Forecast.of(lengths, floor);
  }

  private static int[] slotCounts(int slots) {
    return new int[] {
      Math.max(1, slots / 4), Math.max(1, slots / 2), slots, 2 * slots, 4 * slots, UNLIMITED
    };
  }

  private void playOlderStages(int slots) {
    List<StageWork> older = kept.subList(0, cut());
    if (playedMillis.isEmpty()) {
      playedFrom = older.get(0).submitted();
      playedUntil = playedFrom;
    }
    WorkGraph graph = new WorkGraph(older, playedUntil);
    NavigableMap<Integer, Long> lengths = new TreeMap<>();
    lengths.put(1, played(1) + graph.millisOn(1));
    for (int count : slotCounts(slots)) {
      lengths.put(count, played(count) + graph.millisOn(count));
    }
    playedMillis = lengths;
    playedUntil = older.get(older.size() - 1).ended();
    older.clear();
  }

  /** Returns how many stages to play: if possible, up to a moment at which none was under way. */
  private int cut() {
    long firstSubmitted = Long.MAX_VALUE;
    for (int i = kept.size() - 1; i >= MAX_KEPT / 4; i--) {
      firstSubmitted = Math.min(firstSubmitted, kept.get(i).submitted());
      if (i <= MAX_KEPT * 3 / 4 && kept.get(i - 1).ended() <= firstSubmitted) {
        return i;
      }
    }
    return MAX_KEPT / 2;
  }

  /** Between the counts that were played, time is taken to be linear in one over the slots. */
  private long played(int slots) {
    if (playedMillis.isEmpty()) {
      return 0;
    }
    Map.Entry<Integer, Long> fewer = playedMillis.floorEntry(slots);
    Map.Entry<Integer, Long> more = playedMillis.higherEntry(slots);
    if (fewer == null || more == null) {
      return fewer == null ? 0 : fewer.getValue();
    }
    double way =
        (1.0 / fewer.getKey() - 1.0 / slots) / (1.0 / fewer.getKey() - 1.0 / more.getKey());
    return fewer.getValue() + Math.round(way * (more.getValue() - fewer.getValue()));
  }
}
