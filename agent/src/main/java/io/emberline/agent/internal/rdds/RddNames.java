package io.emberline.agent.internal.rdds;

import io.emberline.agent.internal.naming.JobNames;
import io.emberline.agent.spi.spark.Rdds;
import io.emberline.settings.internal.Redactor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.spark.rdd.HadoopRDD;
import org.apache.spark.rdd.RDD;

/** Names an RDD job after its chain of RDDs, as openlineage-spark does. */
final class RddNames {
  private static final int MAX_LENGTH = 100;

  private RddNames() {}

  /** Names each RDD once, parents first, so that shared parents and long chains cost little. */
  static String chain(RDD<?> last) {
    Map<Integer, String> chains = new HashMap<>();
    Deque<RDD<?>> waiting = new ArrayDeque<>(List.of(last));
    while (!waiting.isEmpty()) {
      RDD<?> rdd = waiting.getFirst();
      List<RDD<?>> parents = Rdds.parents(rdd);
      int before = waiting.size();
      parents.stream().filter(parent -> !chains.containsKey(parent.id())).forEach(waiting::push);
      if (waiting.size() == before) {
        chains.put(waiting.pop().id(), chainOf(rdd, parents, chains));
      }
    }
    return chains.getOrDefault(last.id(), "");
  }

  private static String chainOf(RDD<?> rdd, List<RDD<?>> parents, Map<Integer, String> chains) {
    String own = nameOf(rdd, parents);
    if (parents.isEmpty()) {
      return own;
    }
    StringJoiner joined = new StringJoiner("_");
    for (int i = 0; i < parents.size() && joined.length() < MAX_LENGTH; i++) {
      joined.add(chains.get(parents.get(i).id()));
    }
    String rest = joined.toString().substring(0, Math.min(joined.length(), MAX_LENGTH));
    return rest.startsWith(own) ? rest : own + "_" + rest;
  }

  /**
   * Spark names the RDDs of a file after its path, which would make a new job of each day's run.
   */
  private static String nameOf(RDD<?> rdd, List<RDD<?>> parents) {
    String name = rdd.name();
    boolean isPath =
        rdd instanceof HadoopRDD
            || (name != null && parents.size() == 1 && name.equals(parents.get(0).name()));
    if (name != null && !isPath) {
      return Redactor.PATTERNS.mask(name);
    }
    String type = rdd.getClass().getSimpleName();
    int suffix = type.lastIndexOf("RDD");
    boolean endsInRdd =
        suffix >= 0 && type.substring(suffix + 3).chars().allMatch(Character::isDigit);
    return JobNames.normalize(endsInRdd ? type.substring(0, suffix) : type);
  }
}
