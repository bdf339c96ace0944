package io.emberline.facets.internal.stages;

/** What a stage's output is for. */
public enum StageRole {
  SHUFFLE,
  RESULT,
  BROADCAST,
  /** Samples the rows to choose the ranges of a sort. */
  SAMPLE,
  SUBQUERY
}
