package io.emberline.cli.internal.runs;

/** How much of an event is kept in its run. */
public enum Detail {
  /** Names, figures, findings and the head of an error. */
  FIGURES,
  /** Also the columns. */
  SCHEMAS,
  /** Also stages, SQL, column lineage and Iceberg's reports. */
  EVERYTHING
}
