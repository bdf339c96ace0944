package io.emberline.agent.internal.columns;

import io.emberline.transports.settings.Settings;

/** The user's choices under {@code columnLineage}. */
public final class ColumnOptions {
  private static final int MAX_COLUMNS = 20_000;

  public static final ColumnOptions DEFAULTS = new ColumnOptions(true, false, MAX_COLUMNS);

  /** Whether steering columns are listed once, rather than under every column. */
  final boolean datasetLineage;

  final boolean descriptions;
  final long maxColumns;

  ColumnOptions(boolean datasetLineage, boolean descriptions, long maxColumns) {
    this.datasetLineage = datasetLineage;
    this.descriptions = descriptions;
    this.maxColumns = maxColumns;
  }

  public static ColumnOptions from(Settings settings) {
    return new ColumnOptions(
        settings.flag("columnLineage.datasetLineageEnabled", true),
        settings.flag("columnLineage.descriptionsEnabled", false),
        settings.number("columnLineage.schemaSizeLimit", MAX_COLUMNS));
  }
}
