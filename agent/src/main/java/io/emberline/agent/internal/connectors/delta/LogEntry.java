package io.emberline.agent.internal.connectors.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.facets.RowChanges;
import io.emberline.facets.Volume;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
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
  private final Map<String, Volume> added = new HashMap<>();
  private final Set<String> removed = new HashSet<>();
  private long changeFileBytes;
  private long changeFiles;

  private LogEntry(long version) {
    this.version = version;
  }

  static LogEntry read(long version, InputStream file) throws IOException {
    LogEntry entry = new LogEntry(version);
    try (MappingIterator<JsonNode> actions = JSON.readerFor(JsonNode.class).readValues(file)) {
      while (actions.hasNextValue() && !Thread.currentThread().isInterrupted()) {
        entry.take(actions.nextValue());
      }
    }
    // A file that only got another deletion vector is removed and added again.
    entry.added.keySet().removeAll(entry.removed);
    return entry;
  }

  private void take(JsonNode action) throws IOException {
    if (action.has("add")) {
      JsonNode add = action.get("add");
      JsonNode rows = JSON.readTree(add.path("stats").asText("{}")).path("numRecords");
      added.put(
          add.path("path").asText(),
          Volume.ofFiles(add.path("size").asLong(), 1)
              .withRows(rows.isNumber() ? OptionalLong.of(rows.asLong()) : OptionalLong.empty()));
    } else if (action.has("remove")) {
      removed.add(action.get("remove").path("path").asText());
    } else if (action.has("cdc")) {
      changeFileBytes += action.get("cdc").path("size").asLong();
      changeFiles++;
    } else if (action.has("metaData")) {
      schema = action.get("metaData").path("schemaString").textValue();
    } else if (action.has("commitInfo")) {
      time = action.get("commitInfo").path("timestamp").asLong(-1);
      isAutomatic = action.at("/commitInfo/operationParameters/auto").asBoolean();
      action
          .get("commitInfo")
          .path("operationMetrics")
          .properties()
          .forEach(metric -> metrics.put(metric.getKey(), metric.getValue().asLong()));
    }
  }

  /** The new data files. Their rows are unmeasured if Delta collected no statistics. */
  Volume volume() {
    return added.values().stream().reduce(Volume.of(0, 0, 0), Volume::plus);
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
    // An overwrite with replaceWhere deletes rows too, and Delta does not count what it inserts.
    return metrics.containsKey("numDeletedRows")
        ? RowChanges.of(
            metrics.containsKey("numOutputRows") ? null : 0L,
            0L,
            metrics.get("numDeletedRows"),
            copied)
        : null;
  }
}
