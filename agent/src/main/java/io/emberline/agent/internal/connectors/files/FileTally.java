package io.emberline.agent.internal.connectors.files;

import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.Scan;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Rdds;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Volume;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;

/** Counts the files, bytes and rows of a scan, for each of the datasets that it reads. */
public final class FileTally {
  private static final Member FILE_PARTITIONS = Member.method("filePartitions");

  private final List<Dataset> datasets;
  private final @Nullable FileRoots roots;
  private final Map<DatasetName, Count> counts = new HashMap<>();

  /** Null where a partition holds files of several datasets. */
  private final Map<Integer, @Nullable Count> owners = new HashMap<>();

  private boolean isComplete = true;

  private static final class Count {
    long rows;
    long bytes;
    long files;
  }

  /**
   * @param roots tells several datasets' files apart; a sole dataset needs none
   */
  public FileTally(List<Dataset> datasets, @Nullable FileRoots roots) {
    this.datasets = datasets;
    this.roots = roots;
    datasets.forEach(dataset -> counts.put(dataset.name(), new Count()));
  }

  /** Measures a scan by Spark's file reader, V1 or V2, from the files that it really planned. */
  public static List<Dataset> measure(
      Scan scan, List<Dataset> datasets, @Nullable FileRoots roots) {
    List<List<PartitionedFile>> partitions = partitionsOf(scan.inputRdd());
    if (partitions == null) {
      return Measured.rows(datasets, scan.rows());
    }
    return new FileTally(datasets, roots)
        .addAll(partitions)
        .result(scan.rows(), datasets.size() > 1 ? scan.rowsByPartition() : null);
  }

  /** Returns the pieces of files in each partition of a file scan's RDD; null for another RDD. */
  public static @Nullable List<List<PartitionedFile>> partitionsOf(@Nullable RDD<?> rdd) {
    List<List<Object>> groups = new ArrayList<>();
    if (rdd instanceof FileScanRDD) {
      FILE_PARTITIONS.list(rdd, Object.class).forEach(partition -> groups.add(List.of(partition)));
    } else {
      List<List<Object>> planned = Rdds.inputPartitions(rdd);
      if (planned == null) {
        return null;
      }
      groups.addAll(planned);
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

  public FileTally addAll(List<List<PartitionedFile>> partitions) {
    for (int i = 0; i < partitions.size(); i++) {
      for (PartitionedFile piece : partitions.get(i)) {
        add(i, piece::pathUri, piece.start(), piece.length());
      }
    }
    return this;
  }

  /** Counts a piece of a file. The file itself counts with the piece that begins it. */
  public void add(int partition, Supplier<URI> file, long start, long length) {
    Count count;
    if (datasets.size() == 1) {
      count = counts.get(datasets.get(0).name());
    } else {
      count = roots == null ? null : counts.get(roots.datasetOf(file.get()));
      boolean isMixed =
          owners.containsKey(partition) && !Objects.equals(owners.get(partition), count);
      owners.put(partition, isMixed ? null : count);
    }
    if (count == null) {
      isComplete = false;
    } else {
      count.bytes += length;
      count.files += start == 0 ? 1 : 0;
    }
  }

  /** Several datasets get rows only if no task read from two of them. */
  public List<Dataset> result(OptionalLong rows, @Nullable Map<Integer, Long> rowsByPartition) {
    boolean isSplit = rowsByPartition != null && !owners.containsValue(null);
    if (rowsByPartition != null && isSplit) {
      rowsByPartition.forEach(
          (partition, count) -> Objects.requireNonNull(owners.get(partition)).rows += count);
    }
    List<Dataset> measured = new ArrayList<>(datasets.size());
    for (Dataset dataset : datasets) {
      Count count = Objects.requireNonNull(counts.get(dataset.name()));
      OptionalLong own =
          datasets.size() == 1
              ? rows
              : isSplit ? OptionalLong.of(count.rows) : OptionalLong.empty();
      Volume files = isComplete ? Volume.ofFiles(count.bytes, count.files) : Volume.UNMEASURED;
      measured.add(dataset.withVolume(files.withRows(own)));
    }
    return measured;
  }
}
