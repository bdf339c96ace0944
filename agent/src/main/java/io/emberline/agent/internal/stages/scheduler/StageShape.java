package io.emberline.agent.internal.stages.scheduler;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.spi.spark.Scala;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.rdd.RDDOperationScope;
import org.apache.spark.storage.RDDInfo;

/** What a stage's RDDs say about it. */
public final class StageShape {
  private static final int MAX_SCOPES = 256;
  private static final int SAMPLING_RDDS = 3;

  private final boolean samples;
  private final boolean endsInExchange;
  private final Set<String> scopes = new LinkedHashSet<>();
  private boolean runsPython;

  StageShape(List<RDDInfo> rdds) {
    samples = samples(rdds);
    endsInExchange = !rdds.isEmpty() && isExchange(rdds.get(0)) && !samples;
    Map<Integer, RDDInfo> inOrder = new TreeMap<>();
    for (RDDInfo rdd : rdds) {
      inOrder.put(rdd.id(), rdd);
    }
    for (RDDInfo rdd : inOrder.values()) {
      String scope = rdd.name().equals("PythonRDD") ? "Python" : StageInfos.scopeName(rdd);
      runsPython |= isPython(scope);
      if (!scope.isEmpty() && scopes.size() < MAX_SCOPES) {
        scopes.add(scope);
      }
    }
  }

  /** Whether an operator of this name hands its rows to a Python worker. */
  public static boolean isPython(String operator) {
    return operator.contains("Python")
        || operator.contains("InPandas")
        || operator.contains("InArrow");
  }

  static boolean isExchange(RDDInfo rdd) {
    String scope = StageInfos.scopeName(rdd);
    return scope.endsWith("Exchange") && !scope.contains("Broadcast");
  }

  /** Returns the names of the operations or plan nodes that made its RDDs, first to last. */
  public Set<String> scopes() {
    return scopes;
  }

  boolean endsInExchange() {
    return endsInExchange;
  }

  boolean runsPython() {
    return runsPython;
  }

  /** Whether it samples rows to choose the ranges of a sort. */
  boolean samples() {
    return samples;
  }

  private static boolean samples(List<RDDInfo> rdds) {
    RDDOperationScope scope = rdds.isEmpty() ? null : Scala.orNull(rdds.get(0).scope());
    if (scope == null) {
      return false;
    }
    boolean sortsRdd = scope.name().equals("sortByKey") || scope.name().equals("sortBy");
    if (!sortsRdd && !scope.name().endsWith("Exchange")) {
      return false;
    }
    int inScope = 0;
    for (RDDInfo rdd : rdds) {
      if (scope.equals(Scala.orNull(rdd.scope()))) {
        if (sortsRdd && rdd.name().equals("ShuffledRDD")) {
          return false; // reads the sorted rows
        }
        inScope++;
      }
    }
    // A subquery below an exchange inherits its scope too, but adds fewer RDDs to it.
    return inScope >= (sortsRdd ? 2 : SAMPLING_RDDS);
  }
}
