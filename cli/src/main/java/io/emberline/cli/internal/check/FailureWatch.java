package io.emberline.cli.internal.check;

import com.google.common.collect.Comparators;
import io.emberline.cli.internal.flows.Round;
import io.emberline.cli.internal.rules.AlertKind;
import io.emberline.runs.internal.model.RunRecord;
import io.emberline.runs.internal.model.Status;
import io.emberline.runs.internal.text.Units;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Tells of actions that failed, and of applications that failed, were killed or fell silent. */
final class FailureWatch implements Watch {
  private static final Duration LEAST_SILENCE = Duration.ofHours(1);

  private final Instant now;
  private Duration longest = Duration.ZERO;

  FailureWatch(Instant now) {
    this.now = now;
  }

  @Override
  public void judge(Verdict verdict) {
    Round round = verdict.round();
    boolean explained = false;
    for (RunRecord run : round.runs()) {
      if (run.status() == Status.FAIL && !run.application()) {
        explained = true;
        String message = "The run \"" + run.title() + "\" failed" + cause(run);
        verdict.raise(
            run.outputs().isEmpty()
                ? verdict.alertOfApplication(AlertKind.FAILED, run, message)
                : verdict.alert(AlertKind.FAILED, run.outputs().get(0), run, message));
      }
    }
    for (RunRecord run : round.runs()) {
      if (run.id().equals(run.applicationId()) && !explained) {
        ending(round, run)
            .ifPresent(
                message ->
                    verdict.raise(verdict.alertOfApplication(AlertKind.FAILED, run, message)));
      }
    }
  }

  private Optional<String> ending(Round round, RunRecord application) {
    switch (application.status()) {
      case FAIL:
        return Optional.of("The application failed" + cause(application));
      case ABORT:
        // Stopping a stream that runs all the time is routine.
        return round.isHour()
            ? Optional.empty()
            : Optional.of("The application was killed" + cause(application));
      case COMPLETE:
        longest = Comparators.max(longest, Duration.ofMillis(application.millis().orElse(0)));
        return Optional.empty();
      default:
        return silence(round);
    }
  }

  /** A driver that is killed outright sends nothing, and at first looks like one that is busy. */
  private Optional<String> silence(Round round) {
    Instant lastSign = round.runs().get(round.runs().size() - 1).lastSeen();
    Duration patience = Comparators.max(LEAST_SILENCE, longest.multipliedBy(2));
    if (round.isHour()
        || longest.isZero()
        || Duration.between(lastSign, now).compareTo(patience) < 0) {
      return Optional.empty();
    }
    return Optional.of(
        "The application has no ending, and has sent nothing since "
            + Wording.moment(lastSign)
            + ". No earlier run took more than "
            + Units.duration(longest.toMillis())
            + ", so it hangs or was killed.");
  }

  private static String cause(RunRecord run) {
    return run.error().map(error -> ": " + error.headline()).orElse(".");
  }
}
