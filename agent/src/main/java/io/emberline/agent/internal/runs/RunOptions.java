package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.columns.ColumnOptions;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import java.time.Duration;
import java.util.List;

/** The settings that decide which actions become runs, and what those are called. */
final class RunOptions {
  final boolean reportsReadOnly;
  final boolean reportsRddJobs;
  final boolean appendsDatasetName;
  final Duration streamingInterval;
  final ColumnOptions columns;
  final boolean tracesColumns;

  private final List<String> allowedNodes;
  private final List<String> deniedNodes;

  RunOptions(Settings settings) {
    reportsReadOnly = settings.get(Keys.READ_ONLY_RUNS);
    reportsRddJobs = !settings.get(Keys.RDD_EVENTS_DISABLED);
    appendsDatasetName = settings.get(Keys.APPEND_DATASET_NAME);
    streamingInterval = settings.get(Keys.STREAMING_INTERVAL);
    columns = ColumnOptions.from(settings);
    tracesColumns = !settings.get(Keys.DISABLED_FACETS).contains("columnLineage");
    allowedNodes = settings.get(Keys.ALLOWED_NODES);
    deniedNodes = settings.get(Keys.DENIED_NODES);
  }

  /** An allowed node gets a run whatever else would silence it. */
  boolean allows(String rootClass) {
    return allowedNodes.contains(rootClass);
  }

  boolean denies(String rootClass) {
    return deniedNodes.contains(rootClass) && !allows(rootClass);
  }
}
