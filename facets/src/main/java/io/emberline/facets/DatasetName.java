package io.emberline.facets;

import com.google.auto.value.AutoValue;

/** What identifies a dataset to every consumer. */
@AutoValue
public abstract class DatasetName {
  public abstract String namespace();

  public abstract String name();

  public static DatasetName of(String namespace, String name) {
    return new AutoValue_DatasetName(namespace, name);
  }
}
