package io.emberline.cli.internal.check;

import io.emberline.cli.internal.flows.Flow;
import io.emberline.cli.internal.flows.Side;
import io.emberline.facets.DatasetName;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** A watch's memory of each dataset, as an input and as an output. */
final class PerFlow<T> {
  private final Map<DatasetName, T> read = new HashMap<>();
  private final Map<DatasetName, T> written = new HashMap<>();

  T of(Flow flow, Supplier<T> first) {
    return (flow.side() == Side.READ ? read : written)
        .computeIfAbsent(flow.dataset(), name -> first.get());
  }
}
