package io.emberline.cli.internal.check;

import com.google.common.collect.Iterables;
import io.emberline.cli.internal.baseline.Band;
import io.emberline.cli.internal.baseline.Baseline;
import io.emberline.cli.internal.baseline.Robust;
import io.emberline.cli.internal.baseline.UsualRange;
import io.emberline.cli.internal.flows.Flow;
import io.emberline.cli.internal.flows.Round;
import io.emberline.cli.internal.flows.Side;
import io.emberline.cli.internal.rules.AlertKind;
import io.emberline.cli.internal.rules.DatasetRule;
import io.emberline.facets.internal.read.DatasetUse;
import io.emberline.facets.internal.read.RunRecord;
import io.emberline.facets.internal.read.Status;
import io.emberline.facets.internal.text.Units;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Tells when the work on a dataset, or a whole application, is far slower than its rows explain.
 */
final class DurationWatch implements Watch {
  private static final int MEMORY = 28;
  private static final double MARGIN = Math.log(2);
  private static final double LEAST_DELAY_MILLIS = 30_000;

  private final PerFlow<Deque<Effort>> byFlow = new PerFlow<>();
  private final Deque<Effort> ofApplication = new ArrayDeque<>();

  /** The time that some runs took, and the rows that they read and wrote. */
  private static final class Effort {
    final List<RunRecord> runs;
    final long millis;
    final double rows;

    Effort(List<RunRecord> runs, long millis) {
      this.runs = runs;
      this.millis = Math.max(1, millis);
      double sum = 1;
      for (RunRecord run : runs) {
        for (DatasetUse use : Iterables.concat(run.inputs(), run.outputs())) {
          sum += (double) use.volume().rows().orElse(0);
        }
      }
      rows = sum;
    }

    /** More rows excuse as much more time. Fewer promise nothing, since much time is fixed. */
    double load(double usualRows) {
      return Math.max(1, rows / usualRows);
    }
  }

  @Override
  public void judge(Verdict verdict) {
    Set<String> told = new HashSet<>();
    for (Flow flow : verdict.round().flows()) {
      OptionalLong millis = flow.millis();
      if (millis.isPresent()) {
        Effort effort = new Effort(flow.timedRuns(), millis.getAsLong());
        RunRecord run =
            Collections.max(effort.runs, Comparator.comparingLong(each -> each.millis().orElse(0)));
        String subject = (flow.side() == Side.READ ? "Reading " : "Writing ") + Wording.name(flow);
        Deque<Effort> earlier = byFlow.of(flow, ArrayDeque::new);
        Optional<Band> band = expect(effort, earlier, verdict.rule(flow));
        band.ifPresent(found -> verdict.expectedMillis().put(flow, found));
        fault(effort, band, earlier, verdict.rule(flow))
            .filter(fault -> told.add(run.id()))
            .map(fault -> verdict.alert(AlertKind.DURATION, flow.lastUse(), run, subject + fault))
            .ifPresent(
                alert ->
                    verdict.raise(
                        band.map(found -> alert.outside(found, effort.millis)).orElse(alert)));
        remember(effort, earlier);
      }
    }
    judgeApplication(verdict, told.isEmpty());
  }

  private void judgeApplication(Verdict verdict, boolean unexplained) {
    Round round = verdict.round();
    RunRecord own = round.leader();
    if (round.isHour()
        || !own.application()
        || own.status() != Status.COMPLETE
        || own.millis().isEmpty()
        || !own.start().equals(Optional.of(round.start()))) {
      return;
    }
    Effort effort = new Effort(round.runs(), own.millis().getAsLong());
    DatasetRule rule = verdict.ruleOfApplication();
    Optional<Band> band = expect(effort, ofApplication, rule);
    fault(effort, band, ofApplication, rule)
        .filter(fault -> unexplained)
        .ifPresent(
            fault ->
                verdict.raise(
                    verdict.alertOfApplication(
                        AlertKind.DURATION, own, "The application" + fault)));
    remember(effort, ofApplication);
  }

  private static Optional<Band> expect(Effort effort, Deque<Effort> earlier, DatasetRule rule) {
    if (earlier.size() < Baseline.FEWEST_RUNS) {
      return Optional.empty();
    }
    double usualRows = Robust.median(earlier.stream().mapToDouble(then -> then.rows).toArray());
    double load = effort.load(usualRows);
    return UsualRange.of(
            earlier.stream().mapToDouble(then -> Math.log(then.millis / then.load(usualRows))))
        .map(
            usual -> {
              double expected = load * Math.exp(usual.median());
              double high = load * Math.exp(usual.high(MARGIN, rule.width()));
              return Band.of(
                  0,
                  expected,
                  Math.max(high, expected + LEAST_DELAY_MILLIS),
                  Band.Basis.RECENT_RUNS);
            });
  }

  /** The rest of the alert's sentence, if there is one. */
  private static Optional<String> fault(
      Effort effort, Optional<Band> band, Deque<Effort> earlier, DatasetRule rule) {
    Optional<String> expectation =
        rule.maxDuration()
            .filter(limit -> effort.millis > limit.toMillis())
            .map(limit -> "; the rules allow " + Units.duration(limit.toMillis()) + ".")
            .or(
                () ->
                    band.filter(found -> effort.millis > found.high())
                        .map(
                            found ->
                                ", "
                                    + Wording.against((double) effort.millis, found.expected())
                                    + " the "
                                    + Units.duration(Math.round(found.expected()))
                                    + " that its rows explain."));
    double usual = band.map(Band::expected).orElse(0.0);
    return expectation.map(
        text ->
            " took "
                + Units.duration(effort.millis)
                + text
                + earlier.stream()
                    .min(Comparator.comparingDouble(then -> Math.abs(then.millis - usual)))
                    .map(
                        then ->
                            StageGrowth.between(
                                then.runs, effort.runs, effort.millis - then.millis))
                    .orElse(""));
  }

  private static void remember(Effort effort, Deque<Effort> earlier) {
    earlier.addFirst(effort);
    if (earlier.size() > MEMORY) {
      earlier.removeLast();
    }
  }
}
