package io.emberline.agent.internal.stores.hudi;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.facets.Dataset;
import io.emberline.facets.RowChanges;
import io.emberline.facets.Volume;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;

/** What one commit says that it wrote. */
final class HudiCommit {
  private static final Set<String> SERVICES = Set.of("CLUSTER", "COMPACT", "LOG_COMPACT");

  private static final Accessor OPERATION =
      Accessor.method("HoodieCommitMetadata.getOperationType");
  private static final Accessor FILES = Accessor.method("HoodieCommitMetadata.getWriteStats");
  private static final Accessor REPLACED =
      Accessor.method("HoodieReplaceCommitMetadata.getPartitionToReplaceFileIds");
  private static final Accessor PATH = Accessor.method("HoodieWriteStat.getPath");
  private static final Accessor BYTES = Accessor.method("HoodieWriteStat.getTotalWriteBytes");
  private static final Accessor ROWS = Accessor.method("HoodieWriteStat.getNumWrites");
  private static final Accessor INSERTED = Accessor.method("HoodieWriteStat.getNumInserts");
  private static final Accessor UPDATED = Accessor.method("HoodieWriteStat.getNumUpdateWrites");
  private static final Accessor DELETED = Accessor.method("HoodieWriteStat.getNumDeletes");

  private final String instant;
  private final String operation;
  private final List<Object> files;
  private final List<String> partitionColumns;
  private final Set<String> replacedFolders = new TreeSet<>();

  HudiCommit(String instant, Object metadata, List<String> partitionColumns) {
    this.partitionColumns = partitionColumns;
    this.instant = instant;
    operation = String.valueOf(OPERATION.find(metadata));
    files = FILES.list(metadata, Object.class);
    if (operation.equals("INSERT_OVERWRITE")) {
      Map<?, ?> replaced = REPLACED.get(metadata, Map.class);
      replaced.keySet().forEach(folder -> replacedFolders.add(folder.toString()));
    }
  }

  /** Whether Hudi made it to tidy the table, as it may during any write. */
  boolean isService() {
    return SERVICES.contains(operation);
  }

  /**
   * Gives a dataset the commit's version and figures.
   *
   * @param isRowLevel whether the statement is one that changes rows, even if it changed none
   */
  Dataset describe(Dataset table, boolean isRowLevel) {
    long rows = total(ROWS);
    long inserted = total(INSERTED);
    long updated = total(UPDATED);
    long deleted = total(DELETED);
    long copied = rows - inserted - updated;
    long fileCount = files.stream().map(PATH::find).filter(path -> path != null).distinct().count();
    boolean onlyAdds = !isRowLevel && updated + deleted + copied == 0;
    return table.toBuilder()
        .version(instant)
        .volume(Volume.of(rows, total(BYTES), fileCount))
        .rowChanges(onlyAdds ? null : RowChanges.of(inserted, updated, deleted, copied))
        .partitions(replacedPartitions())
        .build();
  }

  private long total(Accessor figure) {
    return files.stream().mapToLong(file -> figure.get(file, Long.class)).sum();
  }

  /** A partition's folders are {@code column=value} or bare values; other layouts name none. */
  private List<Map<String, String>> replacedPartitions() {
    List<Map<String, String>> partitions = new ArrayList<>();
    for (String folder : replacedFolders) {
      String[] parts = folder.split("/", -1);
      if (parts.length != partitionColumns.size()) {
        return List.of();
      }
      Map<String, String> values = new LinkedHashMap<>();
      for (int i = 0; i < parts.length; i++) {
        String label = partitionColumns.get(i) + "=";
        String value = parts[i].startsWith(label) ? parts[i].substring(label.length()) : parts[i];
        values.put(partitionColumns.get(i), ExternalCatalogUtils.unescapePathName(value));
      }
      partitions.add(values);
    }
    return partitions;
  }
}
