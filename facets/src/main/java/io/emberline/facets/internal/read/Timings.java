package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.List;
import java.util.OptionalLong;

/** Where a run's time went, from its {@code emberline_stages} facet. */
@AutoValue
public abstract class Timings {
  static Timings of(JsonNode facet, Retention retention) {
    return new AutoValue_Timings(
        Fields.count(facet.path("taskMillis")),
        Fields.count(facet.path("driverMillis")),
        SlotForecast.of(facet),
        retention.includes(Retention.SCHEMAS)
            ? Fields.each(facet.path("stages"), StageTiming::of)
            : List.of());
  }

  /** The time of all its tasks together. */
  public abstract OptionalLong taskMillis();

  /** The time in which none of its tasks ran. */
  public abstract OptionalLong driverMillis();

  public abstract SlotForecast forecast();

  /** In order of start. Kept from {@link Retention#SCHEMAS} on. */
  public abstract List<StageTiming> stages();
}
