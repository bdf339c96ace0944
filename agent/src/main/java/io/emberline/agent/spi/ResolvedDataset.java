package io.emberline.agent.spi;

import com.google.auto.value.AutoValue;

/** The OpenLineage name of a dataset. Emberline adds its schema, rows and column lineage. */
@AutoValue
public abstract class ResolvedDataset {
  ResolvedDataset() {}

  public abstract String namespace();

  public abstract String name();

  public static ResolvedDataset of(String namespace, String name) {
    return new AutoValue_ResolvedDataset(namespace, name);
  }
}
