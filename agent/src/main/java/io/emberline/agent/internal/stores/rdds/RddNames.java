package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.internal.lineage.naming.JobNames;
import io.emberline.agent.spi.spark.Rdds;
import io.emberline.settings.internal.Redactor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.apache.spark.rdd.HadoopRDD;
import org.apache.spark.rdd.RDD;

/** Names an RDD job after its chain of RDDs, as openlineage-spark does. */
final class RddNames {
  private static final int MAX_LENGTH = 100;
  private static final Pattern COLUMN_ID = Pattern.compile("\\w#\\d++L?[,\\]) ]");

  private RddNames() {}

  static String chain(RDD<?> last) {
    return RddNames.<RDD<?>>chain(last, RDD::id, Rdds::parents, RddNames::nameOf);
  }

  /** Names each RDD once, parents first, so that shared parents and long chains cost little. */
  static <R> String chain(
      R last, ToIntFunction<R> id, Function<R, List<R>> parentsOf, Function<R, String> nameOf) {
    Map<Integer, String> chains = new HashMap<>();
    Deque<R> waiting = new ArrayDeque<>(List.of(last));
    while (!waiting.isEmpty()) {
      R rdd = waiting.getFirst();
      List<R> parents = parentsOf.apply(rdd);
      int before = waiting.size();
      parents.stream()
          .filter(parent -> !chains.containsKey(id.applyAsInt(parent)))
          .forEach(waiting::push);
      if (waiting.size() == before) {
        List<String> ofParents = new ArrayList<>();
        parents.forEach(parent -> ofParents.add(chains.get(id.applyAsInt(parent))));
        chains.put(id.applyAsInt(waiting.pop()), chainOf(nameOf.apply(rdd), ofParents));
      }
    }
    return chains.getOrDefault(id.applyAsInt(last), "");
  }

  private static String chainOf(String own, List<String> parents) {
    if (parents.isEmpty()) {
      return own;
    }
    StringJoiner joined = new StringJoiner("_");
    for (int i = 0; i < parents.size() && joined.length() < MAX_LENGTH; i++) {
      joined.add(parents.get(i));
    }
    String rest = joined.toString().substring(0, Math.min(joined.length(), MAX_LENGTH));
    return rest.startsWith(own) ? rest : own + "_" + rest;
  }

  /**
   * Spark names the RDDs of a file after its path, which would make a new job of each day's run.
   */
  private static String nameOf(RDD<?> rdd) {
    List<RDD<?>> parents = Rdds.parents(rdd);
    String name = rdd.name();
    boolean isPath =
        rdd instanceof HadoopRDD
            || (name != null && parents.size() == 1 && name.equals(parents.get(0).name()));
    return name != null && !isPath ? ofName(name) : ofClass(rdd.getClass().getSimpleName());
  }

  /** Spark names the RDD of a cached frame after its plan, with all the literals in that. */
  static String ofName(String given) {
    boolean isPlan = given.indexOf('\n') >= 0 || COLUMN_ID.matcher(given).find();
    return isPlan ? ofClass("MapPartitionsRDD") : Redactor.PATTERNS.mask(given);
  }

  static String ofClass(String type) {
    int suffix = type.lastIndexOf("RDD");
    boolean endsInRdd =
        suffix >= 0 && type.substring(suffix + 3).chars().allMatch(Character::isDigit);
    return JobNames.normalize(endsInRdd ? type.substring(0, suffix) : type);
  }
}
