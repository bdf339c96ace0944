package io.emberline.agent.spi.spark;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.Dependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;

/** Reads what an RDD has already worked out. Its own getters would list files to answer. */
public final class Rdds {
  private static final Accessor KNOWN_DEPENDENCIES = Accessor.field("RDD.dependencies_");
  private static final Accessor DECLARED_DEPENDENCIES = Accessor.field("RDD.deps");
  private static final Accessor PARTITIONS = Accessor.field("RDD.partitions_");
  private static final Accessor SCAN_PARTITIONS =
      Accessor.field("DataSourceRDD.inputPartitions").ifPresent();
  private static final Accessor FILE_PARTITIONS = Accessor.method("FileScanRDD.filePartitions");
  private static final List<Accessor> PARENT_FIELDS =
      List.of(
          Accessor.field("UnionRDD.rdds").ifPresent(),
          Accessor.field("ShuffledRDD.prev").ifPresent(),
          Accessor.field("CartesianRDD.rdd1").ifPresent(),
          Accessor.field("CartesianRDD.rdd2").ifPresent(),
          Accessor.field("ShuffledRowRDD.dependency").ifPresent());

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
      for (Accessor field : PARENT_FIELDS) {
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

  /** Returns the stack that made an RDD, from the last of Spark's methods on. */
  public static String callSite(RDD<?> rdd) {
    return rdd.creationSite() == null ? "" : rdd.creationSite().longForm();
  }

  /** Returns the pieces of files in each partition of a file scan's RDD; null for another RDD. */
  public static @Nullable List<List<PartitionedFile>> files(RDD<?> rdd) {
    List<List<Object>> groups = inputPartitions(rdd);
    if (Scala.className(rdd).equals("FileScanRDD")) {
      groups = new ArrayList<>();
      for (Object partition : FILE_PARTITIONS.list(rdd, Object.class)) {
        groups.add(List.of(partition));
      }
    }
    if (groups == null) {
      return null;
    }
    List<List<PartitionedFile>> partitions = new ArrayList<>(groups.size());
    for (List<Object> group : groups) {
      List<PartitionedFile> pieces = new ArrayList<>();
      for (Object partition : group) {
        if (!(partition instanceof FilePartition)) {
          return null;
        }
        Collections.addAll(pieces, ((FilePartition) partition).files());
      }
      partitions.add(pieces);
    }
    return partitions;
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
