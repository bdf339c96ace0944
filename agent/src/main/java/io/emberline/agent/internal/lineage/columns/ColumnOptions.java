package io.emberline.agent.internal.lineage.columns;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;

/** The user's choices under {@code columnLineage}. */
public final class ColumnOptions {

  public static final ColumnOptions DEFAULTS = new ColumnOptions(true, false, 20_000);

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
        settings.get(Keys.DATASET_LINEAGE),
        settings.get(Keys.COLUMN_DESCRIPTIONS),
        settings.get(Keys.MAX_COLUMNS));
  }
}
