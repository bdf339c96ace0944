package io.emberline.facets.internal.stages;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.auto.value.AutoValue;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** An estimate of how long the same work would take on other numbers of slots. */
@AutoValue
public abstract class Forecast {
  public abstract NavigableMap<Integer, Long> millisBySlots();

  /** The length with a slot for every task; 0 if an event names no such floor. */
  public abstract long floorMillis();

  public static Forecast of(Map<Integer, Long> millisBySlots, long floorMillis) {
    return new AutoValue_Forecast(
        Collections.unmodifiableNavigableMap(new TreeMap<>(millisBySlots)), floorMillis);
  }

  final void writeFields(JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("forecast");
    for (Map.Entry<Integer, Long> point : millisBySlots().entrySet()) {
      json.writeStartObject();
      json.writeNumberField("slots", point.getKey());
      json.writeNumberField("millis", point.getValue());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeNumberField("floorMillis", floorMillis());
  }
}
