package io.emberline.agent.internal.stores.spark;

import io.emberline.facets.Dataset;
import java.net.URI;
import org.apache.hadoop.fs.Path;

/** Recovers a table's location from its dataset, where only a nested write has given that. */
final class TableLocations {
  private TableLocations() {}

  static URI of(Dataset dataset) {
    String namespace = dataset.name().namespace();
    String name =
        dataset.locations().size() == 1 ? dataset.locations().get(0) : dataset.name().name();
    return new Path(
            namespace
                + (namespace.contains(":") ? "" : ":")
                + (name.startsWith("/") ? "" : "/")
                + name)
        .toUri();
  }
}
