package io.emberline.agent.internal.lineage.columns;

/** Ends a trace that cannot give a true answer, or not within its limits. */
public final class Untraceable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Untraceable(String reason) {
    super(reason, null, false, false);
  }
}
