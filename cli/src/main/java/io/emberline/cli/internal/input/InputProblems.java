package io.emberline.cli.internal.input;

/** Hears of the parts of a log that could not be read. */
interface InputProblems {
  void brokenEvent(long line, String reason);

  void longLine(long line);
}
