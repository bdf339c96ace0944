package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/** How long a run or an application is expected to take on other numbers of task slots. */
@AutoValue
public abstract class SlotForecast {
  /** Reads the fields that the stage facet and the usage facet share. */
  static SlotForecast of(JsonNode facet) {
    NavigableMap<Long, Long> points = new TreeMap<>();
    for (JsonNode point : facet.path("forecast")) {
      OptionalLong slots = Fields.count(point.path("slots"));
      OptionalLong millis = Fields.count(point.path("millis"));
      if (slots.isPresent() && millis.isPresent()) {
        points.put(slots.getAsLong(), millis.getAsLong());
      }
    }
    return new AutoValue_SlotForecast(
        Fields.count(facet.path("slots")),
        points.isEmpty()
            ? Collections.emptyNavigableMap()
            : Collections.unmodifiableNavigableMap(points),
        Fields.count(facet.path("floorMillis")));
  }

  /** The slots that it really had. */
  public abstract OptionalLong slots();

  /** Empty if the sender made no forecast. */
  public abstract NavigableMap<Long, Long> millisBySlots();

  /** Its length on any number of slots. */
  public abstract OptionalLong floorMillis();
}
