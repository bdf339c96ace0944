package io.emberline.agent.internal.input.log;

import java.io.Serializable;

/** What became of one log. */
final class LogOutcome implements Serializable {
  private static final long serialVersionUID = 1L;

  enum Verdict {
    REPLAYED,
    /** It ended before {@code --since}. */
    TOO_OLD,
    /** It is no event log, or holds no application yet. */
    SKIPPED,
    FAILED
  }

  final Verdict verdict;

  /** Words that follow the log's path. */
  final String remark;

  LogOutcome(Verdict verdict, String remark) {
    this.verdict = verdict;
    this.remark = remark;
  }
}
