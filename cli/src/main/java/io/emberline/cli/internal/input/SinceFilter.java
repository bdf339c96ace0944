package io.emberline.cli.internal.input;

import io.emberline.facets.internal.BoundedMap;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;

/** Passes the events from some time on, and the START of each run that was open then. */
final class SinceFilter implements Consumer<Event> {
  private static final int OPEN_RUNS = 1_000;

  private final Map<String, Event> starts = new BoundedMap<>(OPEN_RUNS);
  private final Instant since;
  private final Consumer<Event> next;

  SinceFilter(Instant since, Consumer<Event> next) {
    this.since = since;
    this.next = next;
  }

  @Override
  public void accept(Event event) {
    String run = event.runId();
    String type = event.type();
    if (!event.time().isBefore(since)) {
      Event start = starts.remove(run);
      if (start != null) {
        next.accept(start);
      }
      next.accept(event);
    } else if (type.equals("START")) {
      starts.put(run, event);
    } else if (type.equals("COMPLETE") || type.equals("FAIL") || type.equals("ABORT")) {
      starts.remove(run);
    }
  }
}
