package io.emberline.cli.internal.input;

/** The longest line that is read; a longer one is skipped. */
final class LineLimit {
  private static final int MEGABYTE = 1 << 20;
  private static final int MOST = 64 * MEGABYTE;

  /** Joining, decoding and parsing a line hold about this many copies of it at once. */
  private static final int COPIES = 8;

  static final int CHARS = (int) Math.min(MOST, Runtime.getRuntime().maxMemory() / COPIES);

  static final String MESSAGE =
      CHARS == MOST
          ? "skipped a line over 64 MB"
          : "skipped a line over "
              + CHARS / MEGABYTE
              + " MB; with more memory (-Xmx1g for Java) the limit is 64 MB";

  private LineLimit() {}
}
