package io.emberline.agent.internal.input.capture;

import io.emberline.agent.spi.Statement;
import io.emberline.agent.spi.StatementWatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** An execution on the thread that runs it, with the watchers that have taken an interest. */
final class OpenExecution {
  final ExecutionPlace place;

  /** Such a command has the totals of its files in its own plan. */
  boolean writesByCommand;

  private final Map<StatementWatcher<?>, Supplier<?>> watching = new HashMap<>(0);
  private final List<Throwable> failures = new ArrayList<>(0);

  OpenExecution(ExecutionPlace place) {
    this.place = place;
  }

  void show(Statement statement, List<StatementWatcher<?>> watchers) {
    for (StatementWatcher<?> watcher : watchers) {
      try {
        Supplier<?> atEnd = watcher.begin(statement);
        if (atEnd != null) {
          watching.put(watcher, atEnd);
        }
      } catch (Throwable e) {
        failures.add(e);
      }
    }
  }

  Sightings end() {
    if (watching.isEmpty() && failures.isEmpty()) {
      return Sightings.NONE;
    }
    Map<StatementWatcher<?>, Object> seen = new HashMap<>();
    for (Map.Entry<StatementWatcher<?>, Supplier<?>> watch : watching.entrySet()) {
      try {
        seen.put(watch.getKey(), Objects.requireNonNull(watch.getValue().get()));
      } catch (Throwable e) {
        failures.add(e);
      }
    }
    return Sightings.copyOf(seen, failures);
  }
}
