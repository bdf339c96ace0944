package io.emberline.agent.internal.stores.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.emberline.facets.Dataset;
import io.emberline.facets.RowChanges;
import io.emberline.facets.Volume;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One commit, as its file in {@code _delta_log} records it. */
final class LogEntry {
  private static final ObjectMapper JSON = new ObjectMapper();

  final long version;
  long time = -1;
  boolean isAutomatic;

  /** The schema that the commit gave the table, as JSON. */
  @Nullable String schema;

  private final Map<String, Long> metrics = new HashMap<>();
  private final Map<String, AddedFile> added = new HashMap<>();
  private final Set<String> removed = new HashSet<>();
  private final Set<Map<String, String>> partitions = new LinkedHashSet<>();
  private String operation = "";
  private JsonNode parameters = MissingNode.getInstance();
  private long changeFileBytes;
  private long changeFiles;

  private static final class AddedFile {
    final Volume volume;

    /** Of the top-level columns that have statistics. */
    final Map<String, Long> nulls = new LinkedHashMap<>();

    AddedFile(JsonNode add) throws IOException {
      JsonNode statistics = JSON.readTree(add.path("stats").asText("{}"));
      JsonNode rows = statistics.path("numRecords");
      volume =
          Volume.ofFiles(add.path("size").asLong(), 1)
              .withRows(rows.isNumber() ? OptionalLong.of(rows.asLong()) : OptionalLong.empty());
      for (Map.Entry<String, JsonNode> column : statistics.path("nullCount").properties()) {
        if (column.getValue().isNumber()) {
          nulls.put(column.getKey(), column.getValue().asLong());
        }
      }
    }
  }

  private LogEntry(long version) {
    this.version = version;
  }

  static LogEntry read(long version, InputStream file) throws IOException {
    LogEntry entry = new LogEntry(version);
    try (MappingIterator<JsonNode> actions = JSON.readerFor(JsonNode.class).readValues(file)) {
      while (actions.hasNextValue()) {
        entry.take(actions.nextValue());
      }
    }
    // A file that only got another deletion vector is removed and added again.
    entry.added.keySet().removeAll(entry.removed);
    return entry;
  }

  private void take(JsonNode action) throws IOException {
    if (action.has("add")) {
      added.put(action.get("add").path("path").asText(), new AddedFile(action.get("add")));
      takePartition(action.get("add"));
    } else if (action.has("remove")) {
      removed.add(action.get("remove").path("path").asText());
      takePartition(action.get("remove"));
    } else if (action.has("cdc")) {
      changeFileBytes += action.get("cdc").path("size").asLong();
      changeFiles++;
    } else if (action.has("metaData")) {
      schema = action.get("metaData").path("schemaString").textValue();
    } else if (action.has("commitInfo")) {
      time = action.get("commitInfo").path("timestamp").asLong(-1);
      operation = action.at("/commitInfo/operation").asText();
      parameters = action.at("/commitInfo/operationParameters");
      isAutomatic = parameters.path("auto").asBoolean();
      action
          .get("commitInfo")
          .path("operationMetrics")
          .properties()
          .forEach(metric -> metrics.put(metric.getKey(), metric.getValue().asLong()));
    }
  }

  private void takePartition(JsonNode file) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> column : file.path("partitionValues").properties()) {
      values.put(column.getKey(), column.getValue().asText());
    }
    if (!values.isEmpty() && partitions.size() <= Dataset.MAX_LOCATIONS) {
      partitions.add(values);
    }
  }

  /** Returns the partitions of an overwrite that replaced some of them whole; else none. */
  List<Map<String, String>> replacedPartitions() {
    boolean keptNoRow = metrics.getOrDefault("numCopiedRows", 0L) == 0 && !hasDeletionVectors();
    return keptNoRow ? new ArrayList<>(partitions) : new ArrayList<>();
  }

  boolean isOverwrite() {
    return parameters.path("mode").asText().equals("Overwrite") || operation.contains("REPLACE");
  }

  /** Whether it is an overwrite that says by itself that it is only of some rows. */
  boolean hasPredicate() {
    return parameters.has("predicate")
        || parameters.path("isDynamicPartitionOverwrite").asBoolean();
  }

  private boolean hasDeletionVectors() {
    return metrics.getOrDefault("numDeletionVectorsAdded", 0L) > 0;
  }

  /** Returns the nulls of the columns that every new file has counted. */
  Map<String, Long> nullCounts() {
    Map<String, Long> sums = null;
    for (AddedFile file : added.values()) {
      if (sums == null) {
        sums = new LinkedHashMap<>(file.nulls);
      } else {
        sums.keySet().retainAll(file.nulls.keySet());
        sums.replaceAll((column, nulls) -> nulls + file.nulls.getOrDefault(column, 0L));
      }
    }
    return sums == null ? new LinkedHashMap<>() : sums;
  }

  /** The new data files. Their rows are unmeasured if Delta collected no statistics. */
  Volume volume() {
    return added.values().stream()
        .map(file -> file.volume)
        .reduce(Volume.of(0, 0, 0), Volume::plus);
  }

  boolean hasChangeFiles() {
    return changeFiles > 0;
  }

  /**
   * Whether it holds what Spark's writer counted: change data too, and empty files, which Delta
   * drops.
   */
  boolean holds(Volume written) {
    Volume data = volume();
    boolean lacksOnlyEmptyFiles =
        !hasChangeFiles()
            && data.rows().equals(written.rows())
            && data.files().orElse(0) < written.files().orElse(0);
    return lacksOnlyEmptyFiles
        || data.plus(Volume.ofFiles(changeFileBytes, changeFiles))
            .equals(written.withRows(OptionalLong.empty()));
  }

  @Nullable RowChanges rowChanges() {
    if (metrics.containsKey("numTargetRowsInserted")) {
      return RowChanges.of(
          metrics.get("numTargetRowsInserted"),
          metrics.get("numTargetRowsUpdated"),
          metrics.get("numTargetRowsDeleted"),
          metrics.get("numTargetRowsCopied"));
    }
    Long copied = metrics.get("numCopiedRows");
    if (metrics.containsKey("numUpdatedRows")) {
      return RowChanges.of(0L, metrics.get("numUpdatedRows"), 0L, copied);
    }
    // An overwrite with replaceWhere deletes rows too. What it wrote and did not copy is new.
    OptionalLong written = volume().rows();
    Long inserted =
        !metrics.containsKey("numOutputRows")
            ? Long.valueOf(0)
            : written.isPresent() && copied != null
                ? Long.valueOf(written.getAsLong() - copied)
                : null;
    return metrics.containsKey("numDeletedRows")
        ? RowChanges.of(inserted, 0L, metrics.get("numDeletedRows"), copied)
        : null;
  }
}
