package io.emberline.facets;

/** What an action did to a dataset as a whole. */
public enum Lifecycle {
  ALTER,
  CREATE,
  DROP,
  OVERWRITE,
  RENAME,
  TRUNCATE
}
