package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.input.capture.JobStarted;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.internal.stages.tasks.TaskTotals;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/** The RDDs of one run's jobs, and the sources that they lead back to. */
final class LoggedRdds {
  /** These methods of a context name their RDD after the paths that they were given. */
  static final Pattern READS_PATHS =
      Pattern.compile("textFile|hadoopFile|sequenceFile|objectFile|newAPIHadoopFile|binaryFiles");

  private static final Pattern READS_NOTHING =
      Pattern.compile("(?:ParallelCollection|Empty)RDD|Delta (?:Table|Source) .*");

  private static final int MANY_TASKS = 100;

  private final LoggedCatalog catalog;
  private final Map<Integer, List<Dataset>> checkpoints;
  private final Map<Integer, RDDInfo> byId = new HashMap<>();
  private @Nullable RDDInfo last;
  private long tasks;

  /**
   * @param checkpoints the inputs of the frames that the application has checkpointed, by RDD
   */
  LoggedRdds(LoggedCatalog catalog, Map<Integer, List<Dataset>> checkpoints) {
    this.catalog = catalog;
    this.checkpoints = checkpoints;
  }

  void jobStarted(JobStarted job) {
    for (StageInfo stage : StageInfos.of(job.event())) {
      tasks += stage.numTasks();
      StageInfos.rdds(stage).forEach(rdd -> byId.put(rdd.id(), rdd));
    }
    StageInfo result = job.lastStage();
    List<RDDInfo> lastFirst = result == null ? List.of() : StageInfos.rdds(result);
    last = lastFirst.isEmpty() ? last : lastFirst.get(0);
  }

  /** Makes a run of an action without datasets, for its stages, unless it was small and local. */
  Footprint keptForStages(Footprint summary) {
    String master = catalog.settings.get("spark.master");
    boolean isLocal = master != null && master.matches("local(?:\\[.*)?");
    return summary.effect() == Footprint.Effect.NONE && tasks >= (isLocal ? MANY_TASKS : 1)
        ? summary.toBuilder().effect(Footprint.Effect.READS).build()
        : summary;
  }

  /** The RDD that the latest job computed. */
  @Nullable RDDInfo last() {
    return last;
  }

  @Nullable RDDInfo find(int id) {
    return byId.get(id);
  }

  void checkpointed(List<Dataset> inputs) {
    if (last != null) {
      List<Dataset> bare = new ArrayList<>(inputs);
      bare.replaceAll(Dataset::withoutFigures);
      checkpoints.put(last.id(), bare);
    }
  }

  void addSources(int rddId, TaskTotals totals, UseTally reads) {
    Set<Integer> seen = new HashSet<>(Set.of(rddId));
    for (Deque<Integer> waiting = new ArrayDeque<>(seen); !waiting.isEmpty(); ) {
      int id = waiting.pop();
      RDDInfo rdd = byId.get(id);
      List<Dataset> kept = checkpoints.get(id);
      if (kept != null) {
        reads.add(LoggedUse.of(kept, null), null);
      } else if (rdd != null && StageInfos.parentIds(rdd).isEmpty()) {
        reads.add(sourceOf(rdd), totals.computed(id) ? Volume.ofRows(totals.records(id)) : null);
      } else if (rdd != null) {
        StageInfos.parentIds(rdd).stream().filter(seen::add).forEach(waiting::push);
      }
    }
  }

  private LoggedUse sourceOf(RDDInfo leaf) {
    if (READS_NOTHING.matcher(leaf.name()).matches()) {
      return LoggedUse.NOTHING;
    }
    List<URI> paths = new ArrayList<>();
    if (READS_PATHS.matcher(StageInfos.scopeName(leaf)).matches()) {
      // Commas part the paths, except inside the braces of a wildcard.
      for (String typed : leaf.name().split(",(?![^{]*})", -1)) {
        URI path = catalog.settings.qualify(typed.replaceFirst("/[^/]*[*?\\[{].*", ""));
        if (path != null) {
          paths.add(path);
        }
      }
    }
    String kind = leaf.name().matches("\\w+RDD") ? leaf.name() : "named RDD";
    return paths.isEmpty()
        ? LoggedUse.unknown("what a " + kind + " was read from")
        : LoggedUse.of(catalog.rootsOf(paths), null);
  }
}
