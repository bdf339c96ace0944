package io.emberline.agent.internal.input.capture;

import com.google.auto.value.AutoValue;
import io.emberline.agent.spi.StatementWatcher;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the connectors' watchers saw of one statement. */
@AutoValue
public abstract class Sightings {
  public static final Sightings NONE = new AutoValue_Sightings(Map.of(), List.of());

  abstract Map<StatementWatcher<?>, Object> byWatcher();

  /** What watchers threw. */
  public abstract List<Throwable> failures();

  static Sightings copyOf(Map<StatementWatcher<?>, Object> seen, List<Throwable> failures) {
    return new AutoValue_Sightings(Map.copyOf(seen), List.copyOf(failures));
  }

  @SuppressWarnings("unchecked") // a value is stored only under the watcher that made it
  public final <S> @Nullable S of(StatementWatcher<S> watcher) {
    return (S) byWatcher().get(watcher);
  }
}
