package io.emberline.cli.internal.flows;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.emberline.facets.internal.names.StableNames;
import io.emberline.facets.internal.read.RunRecord;
import io.emberline.facets.internal.read.StageTiming;
import io.emberline.facets.internal.read.Timings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Stage ids differ from night to night, so a stage is known by what it does, and by its turn. */
public final class StageKeys {
  private StageKeys() {}

  /** The stages of some runs, in order. Those of another night that match have the same keys. */
  public static Map<String, StageTiming> of(List<RunRecord> runs) {
    Map<String, StageTiming> stages = new LinkedHashMap<>();
    Multiset<String> seen = HashMultiset.create();
    for (RunRecord run : runs) {
      for (StageTiming stage : run.timings().map(Timings::stages).orElse(List.of())) {
        String work = StableNames.fold(stage.purpose() + " " + String.join(" ", stage.operators()));
        stages.put(work + "#" + seen.add(work, 1), stage);
      }
    }
    return stages;
  }
}
