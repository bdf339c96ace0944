package io.emberline.cli.internal.input;

/** One step in reading a log. Each takes numbered lines, and passes on what it makes of them. */
interface Lines {
  void line(long number, String text);

  /** The input has ended: whatever is held back must go on now. */
  void end();
}
