package io.emberline.cli.internal.flows;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.cli.internal.input.Event;
import io.emberline.runs.internal.model.Name;
import io.emberline.runs.internal.model.RunRecord;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The running totals of streams, hour by hour. A run's record holds only the last of them. */
public final class StreamProgress implements Consumer<Event> {
  /** By run, side and folded dataset: the greatest total that each hour saw. */
  private final Map<List<Object>, NavigableMap<Instant, Long>> totals = new HashMap<>();

  private final Set<String> reporting = new HashSet<>();

  @Override
  public void accept(Event event) {
    JsonNode json = event.json();
    if (!json.at("/job/facets/jobType/processingType").asText().equals("STREAMING")) {
      return;
    }
    String run = json.at("/run/runId").asText();
    if (json.path("eventType").asText().equals("RUNNING")) {
      reporting.add(run);
      note(event, run, Side.READ, json.path("inputs"), "/inputFacets/inputStatistics/rowCount");
      note(
          event,
          run,
          Side.WRITTEN,
          json.path("outputs"),
          "/outputFacets/outputStatistics/rowCount");
    }
  }

  private void note(Event event, String run, Side side, JsonNode datasets, String pointer) {
    Map<Name, Long> rows = new HashMap<>();
    for (JsonNode dataset : datasets) {
      long total = dataset.at(pointer).asLong(-1);
      if (total >= 0) {
        rows.merge(Name.of(dataset).folded(), total, Long::sum);
      }
    }
    rows.forEach(
        (dataset, total) ->
            totals
                .computeIfAbsent(List.of(run, side, dataset), key -> new TreeMap<>())
                .merge(event.time().truncatedTo(ChronoUnit.HOURS), total, Math::max));
  }

  /** Whether the run told its totals as it went. */
  boolean reports(RunRecord run) {
    return reporting.contains(run.id());
  }

  /** The rows that a stream added in the hour that begins at a time, if it counts them at all. */
  OptionalLong rows(RunRecord run, Side side, Name dataset, Instant hour) {
    NavigableMap<Instant, Long> byHour = totals.get(List.of(run.id(), side, dataset));
    if (byHour == null) {
      return OptionalLong.empty();
    }
    Map.Entry<Instant, Long> before = byHour.lowerEntry(hour);
    long atStart = before == null ? 0 : before.getValue();
    return OptionalLong.of(Math.max(0, byHour.getOrDefault(hour, atStart) - atStart));
  }
}
