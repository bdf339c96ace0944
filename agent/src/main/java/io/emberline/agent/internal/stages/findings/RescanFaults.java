package io.emberline.agent.internal.stages.findings;

import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.Operation;
import io.emberline.agent.internal.plantext.ScanNames;
import io.emberline.agent.internal.stages.operators.MetricValues;
import io.emberline.facets.internal.stages.Finding.Kind;
import io.emberline.facets.internal.stages.StageRole;
import io.emberline.facets.internal.text.Units;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** RESCAN: one run scanned the same files or table again and again. */
final class RescanFaults {
  private static final int MIN_SCANS = 3;

  /** The scans of one source. */
  private static final class Repeats {
    final Set<Long> scanIds = new HashSet<>();
    final String name;
    final int firstStageId;
    long taskMillis;
    long stageMillis;

    Repeats(String name, int firstStageId) {
      this.name = name;
      this.firstStageId = firstStageId;
    }
  }

  private RescanFaults() {}

  static List<Fault> of(RunEvidence run) {
    Map<String, Repeats> bySource = new LinkedHashMap<>();
    int slots = 1;
    for (StageEvidence stage : run.stages()) {
      if (!stage.ranCleanly()
          || stage.stage.isPartial()
          || stage.summary.role() == StageRole.SAMPLE) {
        continue;
      }
      slots = Math.max(slots, stage.stage.peakSlots());
      List<LoggedNode> scans = stage.plan.steps(Operation.SCAN);
      int shares = scans.size() + stage.plan.inputs().size();
      for (LoggedNode scan : scans) {
        String name = ScanNames.of(scan);
        Long id = scan.metric(LoggedNode.ROWS);
        if (!name.isEmpty() && stage.updated(id)) {
          Repeats repeats =
              bySource.computeIfAbsent(
                  source(scan, run.metrics()), key -> new Repeats(name, stage.id()));
          repeats.scanIds.add(id);
          repeats.taskMillis += stage.taskMillis() / shares;
          repeats.stageMillis += stage.stage.millis() / shares;
        }
      }
    }
    List<Fault> faults = new ArrayList<>(0);
    for (Repeats repeats : bySource.values()) {
      int scans = repeats.scanIds.size();
      if (scans >= MIN_SCANS) {
        String facts =
            "The run scanned "
                + repeats.name
                + " "
                + scans
                + " times, first in stage "
                + repeats.firstStageId
                + ", in tasks that took "
                + Units.duration(repeats.taskMillis)
                + ".";
        long spent = Math.min(repeats.stageMillis, repeats.taskMillis / slots);
        faults.add(
            new Fault(
                    Kind.RESCAN,
                    repeats.firstStageId,
                    facts,
                    "Cache what the branches have in common, or compute their results in one pass.")
                .costing(spent * (scans - 1) / scans));
      }
    }
    return faults;
  }

  /**
   * Returns a key that is equal for scans of the same files. Any other source may skip data by its
   * filters, so there they must be equal too.
   */
  private static String source(LoggedNode scan, MetricValues metrics) {
    OptionalLong bytes = metrics.of(scan, "size of files read");
    String text =
        bytes.isPresent()
            ? scan.metadata("Location") + scan.metadata("PartitionFilters") + bytes
            : scan.text();
    return text.replaceAll("#\\d+", "");
  }
}
