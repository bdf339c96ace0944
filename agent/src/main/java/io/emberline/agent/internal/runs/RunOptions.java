package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.columns.ColumnOptions;
import io.emberline.transports.settings.Settings;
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
    reportsReadOnly = settings.flag("emberline.readOnlyRuns", true);
    reportsRddJobs = !settings.flag("filter.rddEventsDisabled", false);
    appendsDatasetName = settings.flag("jobName.appendDatasetName", true);
    streamingInterval = settings.duration("emberline.streaming.interval", Duration.ofSeconds(60));
    columns = ColumnOptions.from(settings);
    tracesColumns = !settings.flag("facets.columnLineage.disabled", false);
    allowedNodes = settings.list("filter.allowedSparkNodes");
    deniedNodes = settings.list("filter.deniedSparkNodes");
  }

  /** An allowed node gets a run whatever else would silence it. */
  boolean allows(String rootClass) {
    return allowedNodes.contains(rootClass);
  }

  boolean denies(String rootClass) {
    return deniedNodes.contains(rootClass) && !allows(rootClass);
  }
}
