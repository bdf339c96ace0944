package io.emberline.cli.internal.check;

import io.emberline.cli.internal.flows.StageKeys;
import io.emberline.facets.internal.read.RunRecord;
import io.emberline.facets.internal.read.StageTiming;
import io.emberline.facets.internal.read.Total;
import io.emberline.facets.internal.text.Units;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Finds where a slow run lost its time, by matching its stages with those of a sound one. */
final class StageGrowth {
  private StageGrowth() {}

  /** A sentence after a space, or nothing if no stage explains a third of the delay. */
  static String between(List<RunRecord> sound, List<RunRecord> slow, long delayMillis) {
    Map<String, StageTiming> before = StageKeys.of(sound);
    long most = delayMillis / 3;
    String sentence = "";
    for (Map.Entry<String, StageTiming> entry : StageKeys.of(slow).entrySet()) {
      StageTiming stage = entry.getValue();
      StageTiming old = before.get(entry.getKey());
      long millis = stage.millis().orElse(0);
      long oldMillis = old == null ? 0 : old.millis().orElse(0);
      if (millis - oldMillis > most && !before.isEmpty()) {
        most = millis - oldMillis;
        sentence =
            " Stage "
                + stage.stageId()
                + (stage.operators().isEmpty()
                    ? ""
                    : " (" + String.join(", ", stage.operators()) + ")")
                + (old == null
                    ? " is new, and took "
                    : " grew from " + Units.duration(oldMillis) + " to ")
                + Units.duration(millis)
                + ".";
      }
    }
    OptionalLong idleBefore = driverMillis(sound);
    OptionalLong idle = driverMillis(slow);
    if (idle.isPresent()
        && idleBefore.isPresent()
        && idle.getAsLong() - idleBefore.getAsLong() > most) {
      return " The time in which no task ran grew from "
          + Units.duration(idleBefore.getAsLong())
          + " to "
          + Units.duration(idle.getAsLong())
          + ".";
    }
    return sentence;
  }

  private static OptionalLong driverMillis(List<RunRecord> runs) {
    Total total = new Total();
    runs.forEach(run -> run.timings().ifPresent(timings -> total.add(timings.driverMillis())));
    return total.exact();
  }
}
