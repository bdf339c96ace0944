package io.emberline.cli.internal.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;

/** What identifies a job or a dataset. */
@AutoValue
public abstract class Name {
  /** Reads the fields {@code namespace} and {@code name}. */
  public static Name of(JsonNode json) {
    return of(json.path("namespace").asText(), json.path("name").asText());
  }

  public static Name of(String namespace, String name) {
    return new AutoValue_Name(namespace, name);
  }

  public abstract String namespace();

  public abstract String name();

  /** A dataset's name as a path or URL, such as {@code s3://lake/orders}. */
  public String location() {
    if (namespace().equals("file") || namespace().isEmpty()) {
      return name();
    }
    return namespace() + (namespace().endsWith("/") || name().startsWith("/") ? "" : "/") + name();
  }
}
