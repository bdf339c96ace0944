package io.emberline.agent.internal.lineage.scans;

import io.emberline.agent.spi.ScanResult;
import io.emberline.agent.spi.spark.Rdds;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Volume;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;

/** Counts the files, bytes and rows of a scan, for each of the datasets that it reads. */
final class FileTally {
  private final Function<URI, @Nullable DatasetName> owner;
  private final Map<DatasetName, Count> counts = new HashMap<>();
  private final @Nullable Count sole;
  private final @Nullable IntToLongFunction rowsByPartition;
  private boolean isComplete = true;
  private boolean isSplit;
  private int lastPartition = -1;
  private @Nullable Count lastCount;

  private static final class Count {
    long rows;
    long bytes;
    long files;
    long newestMillis;
  }

  private FileTally(
      List<Dataset> datasets,
      Function<URI, @Nullable DatasetName> owner,
      @Nullable IntToLongFunction rowsByPartition) {
    this.owner = owner;
    this.rowsByPartition = rowsByPartition;
    datasets.forEach(dataset -> counts.put(dataset.name(), new Count()));
    sole = datasets.size() == 1 ? counts.get(datasets.get(0).name()) : null;
    isSplit = rowsByPartition != null;
  }

  /** Measures a scan from the files that its RDDs really planned. Null if they show none. */
  static @Nullable List<Dataset> measure(
      ScanResult scan,
      List<RDD<?>> readers,
      List<Dataset> datasets,
      Function<URI, @Nullable DatasetName> owner) {
    boolean splits = datasets.size() > 1 && readers.size() == 1;
    FileTally tally = new FileTally(datasets, owner, splits ? scan.rowsByPartition() : null);
    for (RDD<?> reader : readers) {
      if (!tally.addPlannedFiles(reader) && !HadoopSplits.addTo(tally, reader)) {
        return null;
      }
    }
    return readers.isEmpty() ? null : tally.result(datasets, scan.rows());
  }

  /** Counts a piece of a file, which itself counts with the piece that begins it. */
  void add(int partition, Supplier<URI> file, long start, long length, long modifiedMillis) {
    Count count = sole != null ? sole : counts.get(owner.apply(file.get()));
    if (count == null) {
      isComplete = false;
      isSplit = false;
      return;
    }
    count.bytes += length;
    count.files += start == 0 ? 1 : 0;
    count.newestMillis = Math.max(count.newestMillis, modifiedMillis);
    if (partition != lastPartition && rowsByPartition != null) {
      count.rows += rowsByPartition.applyAsLong(partition);
    }
    // Several datasets get rows only if no task read from two of them.
    isSplit &= partition != lastPartition || count.equals(lastCount);
    lastPartition = partition;
    lastCount = count;
  }

  private boolean addPlannedFiles(RDD<?> reader) {
    List<List<PartitionedFile>> partitions = Rdds.files(reader);
    for (int i = 0; partitions != null && i < partitions.size(); i++) {
      for (PartitionedFile piece : partitions.get(i)) {
        add(i, piece::pathUri, piece.start(), piece.length(), piece.modificationTime());
      }
    }
    return partitions != null;
  }

  private List<Dataset> result(List<Dataset> datasets, OptionalLong rows) {
    List<Dataset> measured = new ArrayList<>(datasets.size());
    for (Dataset dataset : datasets) {
      Count count = Objects.requireNonNull(counts.get(dataset.name()));
      OptionalLong own =
          sole != null ? rows : isSplit ? OptionalLong.of(count.rows) : OptionalLong.empty();
      Volume files = isComplete ? Volume.ofFiles(count.bytes, count.files) : Volume.UNMEASURED;
      measured.add(
          dataset.toBuilder()
              .volume(files.withRows(own))
              .newestFileMillis(isComplete && count.newestMillis > 0 ? count.newestMillis : null)
              .build());
    }
    return measured;
  }
}
