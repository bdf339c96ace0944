package io.emberline.cli.internal.check;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.emberline.cli.internal.baseline.Baseline;
import io.emberline.cli.internal.flows.Flow;
import io.emberline.cli.internal.flows.Pipeline;
import io.emberline.cli.internal.flows.Round;
import io.emberline.cli.internal.flows.Schedule;
import io.emberline.cli.internal.flows.Side;
import io.emberline.cli.internal.flows.StreamProgress;
import io.emberline.cli.internal.flows.Turn;
import io.emberline.cli.internal.rules.AlertKind;
import io.emberline.cli.internal.rules.DatasetRule;
import io.emberline.cli.internal.rules.Rules;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.read.JobName;
import io.emberline.facets.internal.read.RunRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;

/** One application, with each of its rounds judged against those before it. */
final class Judgement {
  private final JobName application;
  private final List<Verdict> verdicts = new ArrayList<>();
  private final Optional<Duration> period;

  /** Judges one application after the other, so that the working of only one is in memory. */
  static void forEach(
      List<RunRecord> runs, StreamProgress progress, Rules rules, Consumer<Judgement> consumer) {
    for (Pipeline pipeline : Pipeline.of(runs)) {
      Instant end = runs.get(runs.size() - 1).lastSeen();
      Judgement judgement =
          new Judgement(pipeline, progress, rules, Comparators.max(end, Instant.now()));
      judgement.checkOverdue(end, rules);
      if (!judgement.verdicts.isEmpty()) {
        consumer.accept(judgement);
      }
    }
  }

  private Judgement(Pipeline pipeline, StreamProgress progress, Rules rules, Instant now) {
    application = pipeline.name();
    // Of two alerts of one kind on one dataset, the first is kept.
    List<Watch> watches =
        List.of(
            new FailureWatch(now),
            new MissingWatch(),
            new StaleWatch(),
            new SchemaWatch(),
            new VolumeWatch(),
            new ProportionWatch(),
            new NullWatch(),
            new DurationWatch());
    Schedule schedule = new Schedule(pipeline.rounds(progress));
    period = schedule.period();
    Map<DatasetName, DatasetRule> ruleByDataset = new HashMap<>();
    for (Turn turn : schedule.turns()) {
      Verdict verdict = new Verdict(application, turn, rules, ruleByDataset);
      watches.forEach(watch -> watch.judge(verdict));
      verdicts.add(verdict);
    }
  }

  JobName application() {
    return application;
  }

  List<Verdict> all() {
    return verdicts;
  }

  /** The last round. For a stream, its last whole hour and what came after. */
  List<Verdict> latest() {
    int first = verdicts.size() - 1;
    while (first > 0 && verdicts.get(first).round().extent() == Round.Extent.PART_OF_HOUR) {
      first--;
    }
    return verdicts.subList(Math.max(0, first), verdicts.size());
  }

  /**
   * Adds an alert if the application has not run when it did in each of the last two weeks, though
   * the input goes on until {@code end}. After a week it counts as retired.
   */
  private void checkOverdue(Instant end, Rules rules) {
    if (period.isEmpty() || verdicts.size() < Baseline.FEWEST_RUNS) {
      return;
    }
    Verdict last = verdicts.get(verdicts.size() - 1);
    Duration week = Duration.ofDays(7);
    Duration slack = period.get().dividedBy(2);
    NavigableSet<Instant> starts =
        new TreeSet<>(Lists.transform(verdicts, verdict -> verdict.round().start()));
    Instant weekBefore = starts.higher(starts.last().minus(week).plus(slack));
    if (weekBefore == null || (!last.round().leader().hasEnded() && !last.round().isHour())) {
      return;
    }
    Instant due = weekBefore.plus(week);
    Instant twoBefore = due.minus(week).minus(week);
    boolean isHabit =
        twoBefore.isBefore(starts.first())
            || !starts.subSet(twoBefore.minus(slack), twoBefore.plus(slack)).isEmpty();
    if (isHabit
        && end.isAfter(due.plus(period.get().dividedBy(last.round().isHour() ? 1 : 4)))
        && end.isBefore(due.plus(week))
        && !rules.isHoliday(LocalDate.ofInstant(due, ZoneOffset.UTC))) {
      String message =
          "The application has not run since; it was due again on "
              + Wording.moment(due)
              + ", and the input goes on until "
              + Wording.moment(end)
              + ".";
      last.raise(last.alertOfApplication(AlertKind.MISSING, last.round().leader(), message));
    }
  }

  List<Series> series() {
    List<Series> series = new ArrayList<>();
    for (Side side : Side.values()) {
      Map<DatasetName, List<Point>> points = new LinkedHashMap<>();
      for (Verdict verdict : verdicts) {
        for (Flow flow : verdict.round().flows(side).values()) {
          points
              .computeIfAbsent(flow.dataset(), name -> new ArrayList<>())
              .add(Point.of(verdict, flow));
        }
      }
      points.forEach((dataset, own) -> series.add(Series.of(application, dataset, side, own)));
    }
    return series;
  }
}
