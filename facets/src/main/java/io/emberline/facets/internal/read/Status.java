package io.emberline.facets.internal.read;

/** How a run ended. Where its events disagree, the later constant holds. */
public enum Status {
  /** The input holds no ending. */
  UNFINISHED,
  COMPLETE,
  ABORT,
  FAIL;

  static Status after(String eventType) {
    switch (eventType) {
      case "COMPLETE":
      case "ABORT":
      case "FAIL":
        return valueOf(eventType);
      default:
        return UNFINISHED;
    }
  }

  public boolean isBad() {
    return this == ABORT || this == FAIL;
  }
}
