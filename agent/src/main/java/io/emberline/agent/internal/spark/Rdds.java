package io.emberline.agent.internal.spark;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.Dependency;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/** Reads what an RDD has already worked out. Its own getters would list files to answer. */
public final class Rdds {
  private static final Member KNOWN_DEPENDENCIES = Member.field("dependencies_");
  private static final Member DECLARED_DEPENDENCIES = Member.field("deps");
  private static final Member PARTITIONS = Member.field("partitions_");
  private static final Member SCAN_PARTITIONS = Member.field("inputPartitions");
  private static final List<Member> PARENT_FIELDS =
      List.of(
          Member.field("rdds"),
          Member.field("prev"),
          Member.field("rdd1"),
          Member.field("rdd2"),
          Member.field("dependency"));

  private Rdds() {}

  public static List<RDD<?>> parents(RDD<?> rdd) {
    List<RDD<?>> parents = new ArrayList<>(1);
    Object known = KNOWN_DEPENDENCIES.find(rdd);
    for (Object dependency :
        Scala.list(known != null ? known : DECLARED_DEPENDENCIES.find(rdd), Object.class)) {
      parents.add(((Dependency<?>) dependency).rdd());
    }
    if (parents.isEmpty() && known == null) {
      // Unions, shuffles and products make their dependencies on first use.
      for (Member field : PARENT_FIELDS) {
        Object value = field.find(rdd);
        value = value instanceof Dependency ? ((Dependency<?>) value).rdd() : value;
        for (Object parent :
            value instanceof RDD ? List.of(value) : Scala.list(value, Object.class)) {
          if (parent instanceof RDD) {
            parents.add((RDD<?>) parent);
          }
        }
      }
    }
    return parents;
  }

  /** Returns the parentless RDDs above these, and those at which the caller says to stop. */
  public static List<RDD<?>> leaves(Collection<RDD<?>> from, Predicate<RDD<?>> stopAt) {
    List<RDD<?>> leaves = new ArrayList<>();
    Set<Integer> seen = new HashSet<>();
    Deque<RDD<?>> waiting = new ArrayDeque<>(from);
    while (!waiting.isEmpty()) {
      RDD<?> next = waiting.poll();
      if (seen.add(next.id())) {
        List<RDD<?>> parents = stopAt.test(next) ? List.of() : parents(next);
        waiting.addAll(parents);
        if (parents.isEmpty()) {
          leaves.add(next);
        }
      }
    }
    return leaves;
  }

  /** Returns the partitions, or null if nobody has asked for them yet. */
  public static @Nullable List<Object> partitions(RDD<?> rdd) {
    Object partitions = PARTITIONS.find(rdd);
    return partitions == null ? null : Scala.list(partitions, Object.class);
  }

  /** Returns, for each partition of a V2 scan's RDD, the connector's own partitions in it. */
  public static @Nullable List<List<Object>> inputPartitions(@Nullable RDD<?> scan) {
    Object groups = SCAN_PARTITIONS.find(scan);
    if (groups == null) {
      return null;
    }
    List<List<Object>> partitions = new ArrayList<>();
    for (Object group : Scala.list(groups, Object.class)) {
      partitions.add(Scala.list(group, Object.class));
    }
    return partitions;
  }
}
