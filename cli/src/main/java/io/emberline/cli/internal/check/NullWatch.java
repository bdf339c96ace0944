package io.emberline.cli.internal.check;

import io.emberline.cli.internal.baseline.UsualRange;
import io.emberline.cli.internal.flows.Flow;
import io.emberline.cli.internal.rules.AlertKind;
import io.emberline.cli.internal.rules.DatasetRule;
import io.emberline.facets.internal.read.DatasetUse;
import io.emberline.facets.internal.text.Units;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Tells when a column's share of nulls jumps, or passes its limit. */
final class NullWatch implements Watch {
  private static final int MEMORY = 28;
  private static final int MOST_NAMED = 5;

  /** The least rise that counts, and that for a column that is next to never null. */
  private static final double MARGIN = 0.05;

  private static final double MARGIN_FROM_NONE = 0.01;

  /** Few rows make a share jump by chance: by this many standard errors, or this many rows. */
  private static final double COUNTING_REACH = 4;

  private final PerFlow<Map<String, Deque<Double>>> shares = new PerFlow<>();

  @Override
  public void judge(Verdict verdict) {
    for (Flow flow : verdict.round().flows()) {
      if (verdict.round().isOwnInput(flow)
          || (verdict.round().isHour() && flow.lastRun().stream())) {
        continue;
      }
      List<String> faults = new ArrayList<>();
      counts(flow)
          .forEach(
              (column, count) ->
                  fault(verdict, flow, column, count[0], count[1]).ifPresent(faults::add));
      if (!faults.isEmpty()) {
        String message =
            "In " + Wording.name(flow) + ", " + Wording.some(faults, "; ", MOST_NAMED) + ".";
        verdict.raise(verdict.alert(AlertKind.NULLS, flow, message));
      }
    }
  }

  /** By column, the nulls and the rows among which they were counted. */
  private static Map<String, long[]> counts(Flow flow) {
    Map<String, long[]> counts = new TreeMap<>();
    for (DatasetUse use : flow.uses()) {
      long rows = use.nullCountRows().orElse(use.volume().rows().orElse(0));
      use.nullCounts()
          .forEach(
              (column, nulls) -> {
                if (rows > 0 && nulls <= rows) {
                  long[] count = counts.computeIfAbsent(column, name -> new long[2]);
                  count[0] += nulls;
                  count[1] += rows;
                }
              });
    }
    return counts;
  }

  private Optional<String> fault(Verdict verdict, Flow flow, String column, long nulls, long rows) {
    double share = (double) nulls / rows;
    DatasetRule rule = verdict.rule(flow);
    Deque<Double> earlier =
        shares.of(flow, HashMap::new).computeIfAbsent(column, name -> new ArrayDeque<>());
    Optional<String> expectation = Optional.empty();
    double limit = rule.maxNulls().getOrDefault(column, 1.0);
    if (share > limit) {
      expectation = Optional.of("the rules allow " + Wording.percent(limit));
    } else if (share > MARGIN_FROM_NONE * rule.width()) {
      expectation =
          UsualRange.of(earlier.stream().mapToDouble(Double::doubleValue))
              .filter(usual -> share > usual.high(margin(usual.median(), rows), rule.width()))
              .map(usual -> Wording.percent(usual.median()) + " is usual");
    }
    earlier.addFirst(share);
    if (earlier.size() > MEMORY) {
      earlier.removeLast();
    }
    return expectation.map(
        expected ->
            column
                + " is null in "
                + Wording.percent(share)
                + " of rows ("
                + Units.number(nulls)
                + " of "
                + Units.number(rows)
                + "), where "
                + expected);
  }

  private static double margin(double usual, long rows) {
    double byChance = COUNTING_REACH * Math.max(Math.sqrt(usual * (1 - usual) / rows), 1.0 / rows);
    return Math.max(byChance, usual < MARGIN_FROM_NONE / 10 ? MARGIN_FROM_NONE : MARGIN);
  }
}
