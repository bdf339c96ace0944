package io.emberline.facets.internal.stages;

/** How a stage's last attempt stood when its run ended. */
public enum StageStatus {
  SUCCEEDED,
  FAILED,
  RUNNING
}
