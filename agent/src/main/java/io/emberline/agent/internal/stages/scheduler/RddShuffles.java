package io.emberline.agent.internal.stages.scheduler;

import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.facets.internal.stages.Boundary;
import io.emberline.facets.internal.stages.Boundary.Cause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;

/** Explains the shuffles that no exchange in a plan stands for, from the RDDs that read them. */
final class RddShuffles {
  private RddShuffles() {}

  static void explain(OpenJob job, List<StageInfo> jobStages) {
    boolean hasPlan = job.executionId != StageInfos.NONE;
    Map<Integer, List<StageInfo>> writersByRdd = new HashMap<>();
    for (StageInfo stage : jobStages) {
      if (job.listing(stage).isParent) {
        List<RDDInfo> rdds = StageInfos.rdds(stage);
        if (!rdds.isEmpty() && !(hasPlan && StageShape.isExchange(rdds.get(0)))) {
          writersByRdd.computeIfAbsent(rdds.get(0).id(), id -> new ArrayList<>()).add(stage);
        }
      }
    }
    if (writersByRdd.isEmpty()) {
      return;
    }
    for (StageInfo stage : jobStages) {
      explainReads(stage, writersByRdd, job);
    }
  }

  private static void explainReads(
      StageInfo stage, Map<Integer, List<StageInfo>> writersByRdd, OpenJob job) {
    List<Integer> parentStages = StageInfos.parentIds(stage);
    for (RDDInfo reader : StageInfos.rdds(stage)) {
      if (!readsShuffle(reader)) {
        continue;
      }
      for (Integer parentRdd : StageInfos.parentIds(reader)) {
        for (StageInfo writer : writersByRdd.getOrDefault(parentRdd, List.of())) {
          if (parentStages.contains(writer.stageId())) {
            ListedStage listed = job.listing(writer);
            if (listed.destinations == StageInfos.NONE) {
              listed.destinations = reader.numPartitions();
            }
            listed.boundary = Boundary.of(cause(writer, reader), List.of());
          }
        }
      }
    }
  }

  // An RDD that its user has renamed is known by the operation that made it.
  private static boolean readsShuffle(RDDInfo rdd) {
    return rdd.name().startsWith("Shuffled") || cause(StageInfos.scopeName(rdd)) != Cause.OTHER;
  }

  private static Cause cause(StageInfo writer, RDDInfo reader) {
    // To the JVM every shuffle of a Python RDD is a partitionBy; the user's call made its input.
    RDDInfo written = StageInfos.rdds(writer).get(0);
    String site = (written.name().equals("PairwiseRDD") ? written : reader).callSite();
    Cause called = cause(site.substring(0, Math.max(0, site.indexOf(' '))));
    return called == Cause.OTHER ? cause(StageInfos.scopeName(reader)) : called;
  }

  private static Cause cause(String operation) {
    switch (operation) {
      case "aggregateByKey":
      case "combineByKey":
      case "combineByKeyWithClassTag":
      case "countByKey":
      case "countByValue":
      case "distinct":
      case "foldByKey":
      case "groupBy":
      case "groupByKey":
      case "reduceByKey":
      case "treeAggregate":
      case "treeReduce":
        return Cause.AGGREGATE;
      case "cogroup":
      case "fullOuterJoin":
      case "groupWith":
      case "intersection":
      case "join":
      case "leftOuterJoin":
      case "rightOuterJoin":
      case "subtract":
      case "subtractByKey":
        return Cause.JOIN;
      case "sortBy":
      case "sortByKey":
      case "TakeOrderedAndProject":
        return Cause.SORT;
      case "coalesce":
      case "partitionBy":
      case "repartition":
      case "repartitionAndSortWithinPartitions":
        return Cause.REPARTITION;
      default:
        return Cause.OTHER;
    }
  }
}
