package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.OptionalLong;

/** What an application held and used, from its {@code emberline_usage} facet. */
@AutoValue
public abstract class ResourceUse {
  static ResourceUse of(JsonNode facet) {
    return new AutoValue_ResourceUse(
        Fields.count(facet.path("slotMillis")),
        Fields.count(facet.path("coreMillis")),
        Fields.count(facet.path("taskMillis")),
        Fields.count(facet.path("driverMillis")),
        Fields.count(facet.path("inputBytes")),
        Fields.count(facet.path("shuffleBytes")),
        Fields.count(facet.path("outputBytes")),
        Fields.count(facet.path("peakHeapBytes")),
        Fields.count(facet.path("executorMemoryBytes")),
        SlotForecast.of(facet));
  }

  /** The time for which it held task slots, busy or not, summed over the slots. */
  public abstract OptionalLong slotMillis();

  /** The same in cores, which differs where a task takes several. This is what is paid for. */
  public abstract OptionalLong coreMillis();

  /** The part of the slots' time in which tasks ran. */
  public abstract OptionalLong taskMillis();

  /** The time in which no task ran. */
  public abstract OptionalLong driverMillis();

  public abstract OptionalLong bytesRead();

  public abstract OptionalLong bytesShuffled();

  public abstract OptionalLong bytesWritten();

  /** The most heap that one executor used. */
  public abstract OptionalLong peakHeapBytes();

  /** The memory that was asked for each executor. */
  public abstract OptionalLong requestedMemoryBytes();

  public abstract SlotForecast forecast();
}
