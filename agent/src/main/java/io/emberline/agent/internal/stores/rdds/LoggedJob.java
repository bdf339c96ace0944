package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.internal.lineage.logged.UseTally;
import io.emberline.agent.internal.lineage.naming.JobNames;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.RunLineage;
import io.emberline.agent.internal.runs.RunScope;
import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.internal.stores.files.LoggedFiles;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.Loss;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.storage.RDDInfo;

/** The datasets of a logged job outside any SQL execution, from the names of its RDDs. */
final class LoggedJob implements RunLineage {
  private final LoggedRdds rdds;
  private final RDDInfo last;
  private final boolean saves;
  private final RunScope scope;

  LoggedJob(LoggedRdds rdds, RDDInfo last, boolean saves, RunScope scope) {
    this.rdds = rdds;
    this.last = last;
    this.saves = saves;
    this.scope = scope;
  }

  @Override
  public CompletableFuture<Footprint> settle(boolean hasSucceeded) {
    UseTally reads = new UseTally();
    UseTally writes = new UseTally();
    rdds.addSources(last.id(), reads);
    if (saves) {
      writes.add(
          LoggedUse.unknown(Loss.NO_LOGGED_SAVE.of()).build(),
          Volume.ofRows(OptionalLong.of(scope.totals().rowsWritten(id -> true))));
    }
    String chain = RddNames.chain(last, RDDInfo::id, this::parentsOf, this::nameOf);
    return CompletableFuture.completedFuture(
        rdds.keptForStages(
            UseTally.summary(
                    JobNames.normalize(chain), reads, writes, scope.problems(), hasSucceeded)
                .build()));
  }

  private List<RDDInfo> parentsOf(RDDInfo rdd) {
    List<RDDInfo> parents = new ArrayList<>();
    for (int id : StageInfos.parentIds(rdd)) {
      RDDInfo parent = rdds.find(id);
      if (parent != null) {
        parents.add(parent);
      }
    }
    return parents;
  }

  /** A log has an RDD's class only if it has no name, and those of a file have their path. */
  private String nameOf(RDDInfo rdd) {
    String method = StageInfos.scopeName(rdd);
    if (LoggedFiles.READ_PATHS.contains(method) && !rdd.name().endsWith("RDD")) {
      if (!StageInfos.parentIds(rdd).isEmpty()) {
        return RddNames.ofClass("MapPartitionsRDD");
      }
      if (!method.equals("newAPIHadoopFile") && !method.equals("binaryFiles")) {
        return RddNames.ofClass("HadoopRDD");
      }
    }
    return rdd.name().matches("\\w+RDD\\d*")
        ? RddNames.ofClass(rdd.name())
        : RddNames.ofName(rdd.name());
  }
}
