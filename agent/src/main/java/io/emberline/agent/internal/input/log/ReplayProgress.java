package io.emberline.agent.internal.input.log;

import io.emberline.agent.internal.input.log.LogOutcome.Verdict;
import io.emberline.agent.internal.input.log.files.EventLog;
import io.emberline.settings.internal.Redactor;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Tells the user of each log when it is done, and keeps count. */
final class ReplayProgress {
  private final PrintStream err;
  private final Redactor redactor;
  private final List<Verdict> verdicts = new ArrayList<>();

  ReplayProgress(PrintStream err, Redactor redactor) {
    this.err = err;
    this.redactor = redactor;
  }

  /** Paths and names come from the user's files, so they must stay text on one line. */
  void say(String line) {
    err.println(redactor.mask(line).replaceAll("[\\p{Cc}\\p{Cf}]", " "));
  }

  void cannotList(String path, String reason) {
    verdicts.add(Verdict.FAILED);
    say(path + " cannot be read: " + reason);
  }

  void passedOver() {
    verdicts.add(Verdict.TOO_OLD);
  }

  int count(Verdict verdict) {
    return Collections.frequency(verdicts, verdict);
  }

  static String counted(long count, String thing) {
    return count + " " + thing + (count == 1 ? "" : "s");
  }

  /** Replays each log in turn. */
  void follow(List<EventLog> logs, Function<EventLog, LogOutcome> replay) {
    for (int i = 0; i < logs.size(); i++) {
      LogOutcome outcome = replay.apply(logs.get(i));
      verdicts.add(outcome.verdict);
      say("[" + (i + 1) + "/" + logs.size() + "] " + logs.get(i).path() + " " + outcome.remark);
    }
  }
}
