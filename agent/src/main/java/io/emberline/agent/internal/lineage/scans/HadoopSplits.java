package io.emberline.agent.internal.lineage.scans;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Rdds;
import java.util.List;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.spark.SerializableWritable;
import org.apache.spark.rdd.RDD;

/** Counts the files behind an RDD that reads through a Hadoop input format, old or new. */
final class HadoopSplits {
  private static final Accessor OLD_SPLIT = Accessor.method("HadoopPartition.inputSplit");
  private static final Accessor NEW_SPLIT =
      Accessor.method("NewHadoopPartition.serializableHadoopSplit").ifPresent();

  private HadoopSplits() {}

  /** Returns false if the splits are unknown, or of a kind that need not cover whole files. */
  static boolean addTo(FileTally tally, RDD<?> rdd) {
    List<Object> partitions = Rdds.partitions(rdd);
    if (partitions == null) {
      return false;
    }
    for (int i = 0; i < partitions.size(); i++) {
      Object partition = partitions.get(i);
      Object holder = (OLD_SPLIT.existsOn(partition) ? OLD_SPLIT : NEW_SPLIT).find(partition);
      if (!(holder instanceof SerializableWritable
          && add(tally, i, ((SerializableWritable<?>) holder).value()))) {
        return false;
      }
    }
    return true;
  }

  private static boolean add(FileTally tally, int partition, Object split) {
    if (split.getClass() == FileSplit.class) {
      FileSplit piece = (FileSplit) split;
      tally.add(partition, () -> piece.getPath().toUri(), piece.getStart(), piece.getLength(), 0);
    } else if (split.getClass() == org.apache.hadoop.mapred.FileSplit.class) {
      org.apache.hadoop.mapred.FileSplit piece = (org.apache.hadoop.mapred.FileSplit) split;
      tally.add(partition, () -> piece.getPath().toUri(), piece.getStart(), piece.getLength(), 0);
    } else if (split instanceof CombineFileSplit) {
      CombineFileSplit pieces = (CombineFileSplit) split;
      for (int i = 0; i < pieces.getNumPaths(); i++) {
        tally.add(partition, pieces.getPath(i)::toUri, pieces.getOffset(i), pieces.getLength(i), 0);
      }
    } else {
      return false;
    }
    return true;
  }
}
