package io.emberline.cli.internal.flows;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.cli.internal.input.Event;
import io.emberline.facets.internal.read.Name;
import io.emberline.facets.internal.read.RunRecord;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The running totals of streams, hour by hour. A run's record holds only the last of them. */
public final class StreamProgress implements Consumer<Event> {
  private final Map<String, HourlyTotals> byRun = new HashMap<>();

  private static final class HourlyTotals {
    final Instant firstHour;

    /** By side and folded dataset: the greatest total that each hour saw. */
    final Map<List<Object>, NavigableMap<Instant, Long>> rows = new HashMap<>();

    HourlyTotals(Instant firstHour) {
      this.firstHour = firstHour;
    }

    void note(Instant hour, Side side, JsonNode datasets, String pointer) {
      Map<Name, Long> totals = new HashMap<>();
      for (JsonNode dataset : datasets) {
        long total = dataset.at(pointer).asLong(-1);
        if (total >= 0) {
          totals.merge(Name.of(dataset).folded(), total, Long::sum);
        }
      }
      totals.forEach(
          (dataset, total) ->
              rows.computeIfAbsent(List.of(side, dataset), key -> new TreeMap<>())
                  .merge(hour, total, Math::max));
    }
  }

  @Override
  public void accept(Event event) {
    JsonNode json = event.json();
    if (!json.at("/job/facets/jobType/processingType").asText().equals("STREAMING")) {
      return;
    }
    String run = json.at("/run/runId").asText();
    Instant hour = event.time().truncatedTo(ChronoUnit.HOURS);
    String type = json.path("eventType").asText();
    HourlyTotals totals =
        type.equals("RUNNING")
            ? byRun.computeIfAbsent(run, id -> new HourlyTotals(hour))
            : byRun.get(run);
    if (totals == null) {
      return;
    }
    if (type.equals("COMPLETE") && totals.firstHour.equals(hour)) {
      // openlineage-spark makes a run of each batch. Its record says all there is to say.
      byRun.remove(run);
    } else {
      totals.note(hour, Side.READ, json.path("inputs"), "/inputFacets/inputStatistics/rowCount");
      totals.note(
          hour, Side.WRITTEN, json.path("outputs"), "/outputFacets/outputStatistics/rowCount");
    }
  }

  /** Whether the run's rows must be taken hour by hour from {@link #rows}. */
  boolean reports(RunRecord run) {
    return byRun.containsKey(run.id());
  }

  /** The rows that a stream added in the hour that begins at a time, if it counts them at all. */
  OptionalLong rows(RunRecord run, Side side, Name dataset, Instant hour) {
    HourlyTotals totals = byRun.get(run.id());
    NavigableMap<Instant, Long> byHour =
        totals == null ? null : totals.rows.get(List.of(side, dataset));
    if (byHour == null) {
      return OptionalLong.empty();
    }
    Map.Entry<Instant, Long> before = byHour.lowerEntry(hour);
    long atStart = before == null ? 0 : before.getValue();
    return OptionalLong.of(Math.max(0, byHour.getOrDefault(hour, atStart) - atStart));
  }
}
