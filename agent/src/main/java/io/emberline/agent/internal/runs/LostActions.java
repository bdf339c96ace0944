package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.input.capture.EventsLost;
import io.emberline.facets.Problem;
import io.emberline.facets.internal.Loss;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Counts the actions that got no run because all their events were dropped. */
final class LostActions {
  private long counted;
  private boolean hasUncounted;

  /** Warns of the first loss at once, since a driver may run for weeks. */
  void add(EventsLost loss) {
    boolean isFirst = problem().isEmpty();
    counted += loss.actions().orElse(0);
    hasUncounted |= loss.actions().isEmpty();
    if (isFirst) {
      problem().map(Problem::message).ifPresent(LoggerFactory.getLogger(LostActions.class)::warn);
    }
  }

  Optional<Problem> problem() {
    if (counted == 0 && !hasUncounted) {
      return Optional.empty();
    }
    String lost =
        hasUncounted
            ? "whole actions may have no run"
            : counted + (counted == 1 ? " action has" : " actions have") + " no run";
    return Optional.of(Loss.ACTIONS_LOST.of(ApplicationRun.QUEUE_OVERFLOW, lost));
  }
}
