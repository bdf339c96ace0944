package io.emberline.cli.internal.check;

/** Looks for one kind of fault in the rounds of one application, which it is shown in order. */
interface Watch {
  /** Judges a round against those before it, and learns from it. */
  void judge(Verdict verdict);
}
