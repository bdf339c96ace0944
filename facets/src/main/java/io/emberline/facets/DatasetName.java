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

  /** The name as a path or URL, such as {@code s3://lake/orders}. */
  public final String location() {
    if (namespace().equals("file") || namespace().isEmpty()) {
      return name();
    }
    return namespace() + (namespace().endsWith("/") || name().startsWith("/") ? "" : "/") + name();
  }
}
