package io.emberline.facets.internal;

/** How much an event says. One that is over its size limit goes down this list until it fits. */
enum Detail {
  FULL(""),
  NO_STAGE_DETAIL("stage detail"),
  NO_COLUMN_LINEAGE("stage detail and column lineage"),
  NO_NESTED_SCHEMA("stage detail, column lineage and nested fields"),
  NO_SCHEMA("stage detail, column lineage, schemas and lists of paths");

  private final String leftOut;

  Detail(String leftOut) {
    this.leftOut = leftOut;
  }

  String leftOut() {
    return leftOut;
  }

  boolean isAbove(Detail other) {
    return compareTo(other) < 0;
  }
}
