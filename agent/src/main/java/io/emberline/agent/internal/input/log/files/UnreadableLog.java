package io.emberline.agent.internal.input.log.files;

/** A file gives no event at all. The message says why, in words that follow the file's name. */
public final class UnreadableLog extends Exception {
  private static final long serialVersionUID = 1L;

  private final boolean isFault;

  private UnreadableLog(String message, boolean isFault) {
    super(message);
    this.isFault = isFault;
  }

  /** For a file that simply is no log, or no log yet, as any folder of logs may hold. */
  public static UnreadableLog skipped(String reason) {
    return new UnreadableLog(reason, false);
  }

  static UnreadableLog failed(Exception cause) {
    return new UnreadableLog("cannot be read: " + cause.getMessage(), true);
  }

  public boolean isFault() {
    return isFault;
  }
}
