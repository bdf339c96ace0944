package io.emberline.cli.internal.lineage;

/** The way in which lineage is followed. */
public enum Direction {
  UPSTREAM,
  DOWNSTREAM;

  /** The end of a link to which this way leads. */
  public Spot far(Link link) {
    return this == UPSTREAM ? link.from() : link.to();
  }

  Spot near(Link link) {
    return this == UPSTREAM ? link.to() : link.from();
  }
}
